# SPDX-License-Identifier: MIT
extends SceneTree
## Plays the README's animation in the street, and saves its frames in the folder named after "--".

const Effects := preload("effects.gd")
const Grenade := preload("grenade.gd")

const STEPS := 370
const STEPS_A_FRAME := 5
## From a step to where a grenade goes off in it.
const BLASTS: Dictionary[int, Vector3] = {
	20: Vector3(-3.8, 1.4, -2.2),
	70: Vector3(-4.2, 0.8, -11.2),
	74: Vector3(-4.6, 0.8, -10.2),
	78: Vector3(-4.2, 0.8, -12.4),
	180: Vector3(-3.8, 1.0, -6.6),
	195: Vector3(-3.8, 1.0, -4.2),
}


func _initialize() -> void:
	_film.call_deferred()


func _film() -> void:
	var scene: PackedScene = load("res://demo/street.tscn")
	var street := scene.instantiate()
	for unwanted: String in ["Player", "Keys", "Sight"]:
		street.get_node(unwanted).free()
	root.add_child(street)
	root.msaa_3d = Viewport.MSAA_4X
	var camera := Camera3D.new()
	camera.fov = 42.0
	street.add_child(camera)
	camera.look_at_from_position(Vector3(5.5, 4.2, 5.0), Vector3(-4.5, 2.8, -6.5))
	var effects: Effects = street.get_node("Effects")
	RenderingServer.render_loop_enabled = false
	for step in STEPS:
		await physics_frame
		if BLASTS.has(step):
			Destructible3D.explode_all(root.world_3d, BLASTS[step], Grenade.FORCE, Grenade.RADIUS)
			effects.add_blast(BLASTS[step])
		if step % STEPS_A_FRAME == STEPS_A_FRAME - 1:
			await process_frame
			RenderingServer.force_draw()
			root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0].path_join("%03d.png" % step))
	quit()
