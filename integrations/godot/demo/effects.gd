# SPDX-License-Identifier: MIT
extends Node3D
## Dust, bullet holes and sounds, all from the signals of the destructibles. The sounds are made here from noise.

const DUST := Color(0.74, 0.69, 0.62, 0.4)
const FIRE := Color(1.0, 0.65, 0.2, 0.9)
const MOST_PUFFS := 24
const MOST_HOLES := 100

var _soft_spot := GradientTexture2D.new()
var _puffs := Node3D.new()
var _holes := Node3D.new()


func _ready() -> void:
	add_child(_puffs)
	add_child(_holes)
	_soft_spot.gradient = Gradient.new()
	_soft_spot.gradient.colors = [Color.WHITE, Color(Color.WHITE, 0.0)]
	_soft_spot.fill = GradientTexture2D.FILL_RADIAL
	_soft_spot.fill_from = Vector2(0.5, 0.5)
	_soft_spot.fill_to = Vector2(0.5, 0.0)
	for destructible: Destructible3D in get_tree().get_nodes_in_group(&"destructibles"):
		destructible.sound.connect(_on_sound)
		destructible.attachment_lost.connect(_on_attachment_lost)
		for clip in destructible.bundle.get_clip_names():
			destructible.sounds[clip] = _noise(0.9 if "glass" in clip else 0.12, 0.4 if "break" in clip else 0.1)


func add_blast(centre: Vector3) -> void:
	_add_puff(centre, FIRE, 2.0, 0.25)
	_add_puff(centre, DUST, 2.0, 1.5)


func add_bullet_hole(hit: Dictionary) -> void:
	var point: Vector3 = hit.position
	var normal: Vector3 = hit.normal
	var collider: Object = hit.collider
	if _holes.get_child_count() >= MOST_HOLES:
		_holes.get_child(0).free()
	var hole := Sprite3D.new()
	hole.texture = _soft_spot
	hole.modulate = Color.BLACK
	hole.pixel_size = 0.0015
	hole.transform = Transform3D(Basis(Quaternion(Vector3.BACK, normal)), point + normal * 0.005)
	_holes.add_child(hole)
	var destructible := Destructible3D.from_collider(collider)
	if destructible:
		destructible.attach(hole, destructible.get_chunk_from_ray(hit))


func _on_sound(clip: String, at: Vector3, volume: float) -> void:
	if volume > 0.5 and "glass" not in clip and _puffs.get_child_count() < MOST_PUFFS:
		_add_puff(at, DUST, 1.0 if "break" in clip else 0.5, 1.2)


func _on_attachment_lost(node: Node3D) -> void:
	if node.get_parent() == _holes:
		node.queue_free()


func _add_puff(at: Vector3, colour: Color, size: float, seconds: float) -> void:
	var material := StandardMaterial3D.new()
	material.albedo_texture = _soft_spot
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	material.vertex_color_use_as_albedo = true
	var quad := QuadMesh.new()
	quad.size = Vector2.ONE * size
	quad.material = material
	var puff := CPUParticles3D.new()
	puff.mesh = quad
	puff.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	puff.color_ramp = Gradient.new()
	puff.color_ramp.colors = [colour, Color(colour, 0.0)]
	puff.amount = 5
	puff.lifetime = seconds
	puff.one_shot = true
	puff.explosiveness = 1.0
	puff.direction = Vector3.UP
	puff.spread = 120.0
	puff.gravity = Vector3.ZERO
	puff.initial_velocity_max = size / seconds
	puff.position = at
	puff.finished.connect(puff.queue_free)
	_puffs.add_child(puff)


## A burst that dies away. [param brightness] is from 0, a thud, to 1, a hiss.
func _noise(brightness: float, seconds: float) -> AudioStreamWAV:
	var stream := AudioStreamWAV.new()
	stream.mix_rate = 22050
	var samples := PackedByteArray()
	samples.resize(int(stream.mix_rate * seconds))
	var level := 0.0
	for index in samples.size():
		level = lerpf(level, randf_range(-1.0, 1.0), brightness)
		samples.encode_s8(index, int(127.0 * level * exp(-5.0 * index / samples.size())))
	stream.data = samples
	return stream
