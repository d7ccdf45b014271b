# SPDX-License-Identifier: MIT
extends Node3D
## Shows what the game itself does: bullets that hit the ground, and a grenade's fire. RubbleEffects does the rest.

const EARTH := Color(0.42, 0.38, 0.32)
const SMOKE := Color(0.2, 0.19, 0.18)
const FIRE := Color(1.0, 0.6, 0.2)
const FIRE_SECONDS := 0.3

@onready var effects: RubbleEffects = $Effects


func _ready() -> void:
	# The scene's light suits the Compatibility renderer, which draws a sun with shadows brighter than the others do.
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		($Sun as DirectionalLight3D).light_energy *= 3.0


func show_bullet(hit: Dictionary) -> void:
	var collider: Object = hit.collider
	var point: Vector3 = hit.position
	var normal: Vector3 = hit.normal
	if not Destructible3D.from_collider(collider):
		effects.add_bullet_hit(point, normal, "earth", EARTH)


func show_blast(centre: Vector3) -> void:
	effects.add_dust(centre, 2.5, SMOKE, Vector3.UP * 3.0)
	var glow := GradientTexture2D.new()
	glow.gradient = Gradient.new()
	glow.gradient.colors = [Color.WHITE, Color(FIRE, 0.0)]
	glow.gradient.add_point(0.35, Color(1.0, 0.8, 0.35, 0.9))
	glow.fill = GradientTexture2D.FILL_RADIAL
	glow.fill_from = Vector2(0.5, 0.5)
	glow.fill_to = Vector2(0.5, 0.0)
	var ball := Sprite3D.new()
	ball.texture = glow
	ball.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	ball.render_priority = 2
	ball.pixel_size = 0.035
	ball.position = centre
	var light := OmniLight3D.new()
	light.light_color = FIRE
	light.light_energy = 3.0
	light.omni_range = 7.0
	ball.add_child(light)
	add_child(ball)
	var fade := create_tween().set_parallel()
	fade.tween_property(ball, "pixel_size", 0.06, FIRE_SECONDS)
	fade.tween_property(ball, "modulate", Color(FIRE, 0.0), FIRE_SECONDS)
	fade.tween_property(light, "light_energy", 0.0, FIRE_SECONDS)
	fade.chain().tween_callback(ball.queue_free)
