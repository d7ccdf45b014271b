# SPDX-License-Identifier: MIT
extends SceneTree
## Plays the README's animation in the street, and saves its frames in the folder named after "--".

const Effects := preload("effects.gd")
const Grenade := preload("grenade.gd")

const STEPS := 345
const STEPS_A_FRAME := 5
## From a step to where a grenade goes off in it.
const BLASTS: Dictionary[int, Vector3] = {
	25: Vector3(-4.2, 1.2, -2.4),
	75: Vector3(-4.2, 0.5, -11.0),
	80: Vector3(-5.2, 0.5, -10.2),
	85: Vector3(-4.4, 0.5, -12.5),
	190: Vector3(-4.2, 0.8, -6.2),
	205: Vector3(-6.5, 0.8, -0.8),
	220: Vector3(-4.3, 0.8, -4.3),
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
	camera.look_at_from_position(Vector3(3.5, 3.4, 4.5), Vector3(-4.0, 3.0, -7.0))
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
