# SPDX-License-Identifier: MIT
extends SceneTree
## Plays the README's animation in the street, through the player's eyes. After "--" come the folder for its frames and
## the steps from one frame to the next.

const Grenade := preload("grenade.gd")
const Player := preload("player.gd")
const Street := preload("street.gd")

const STEPS := 580
## From a step to where the player stands by then, and what is in the sight.
const WAY: Dictionary[int, Array] = {
	0: [Vector3(-1.8, 0, 4.5), Vector3(-4.2, 1.95, 4.2)],
	40: [Vector3(-1.8, 0, 4.4), Vector3(-4.2, 1.45, 3.4)],
	115: [Vector3(-1.8, 0, 4.2), Vector3(-4.2, 1.4, 3.3)],
	155: [Vector3(-1.6, 0, -1.8), Vector3(-4.5, 1.7, -2.2)],
	195: [Vector3(-1.6, 0, -1.9), Vector3(-4.5, 1.5, -2.9)],
	235: [Vector3(2.4, 0, 0.6), Vector3(-4.5, 2.0, -4.0)],
	470: [Vector3(2.4, 0, 0.4), Vector3(-4.5, 1.8, -4.2)],
	STEPS: [Vector3(1.8, 0, -0.2), Vector3(-5.5, 1.1, -4.4)],
}
## From the first step of a burst of fire to its last.
const BURSTS: Dictionary[int, int] = {6: 96, 156: 186}
const STEPS_A_SHOT := 6
## In radians.
const RECOIL := 0.05
## From a step to where a grenade goes off in it.
const BLASTS: Dictionary[int, Vector3] = {
	238: Vector3(-3.6, 1.0, -1.9),
	353: Vector3(-3.8, 0.8, -6.0),
	368: Vector3(-3.8, 0.8, -4.0),
}


func _initialize() -> void:
	_film.call_deferred()


func _film() -> void:
	var arguments := OS.get_cmdline_user_args()
	var scene: PackedScene = load("res://demo/street.tscn")
	var street: Street = scene.instantiate()
	street.get_node("Keys").free()
	root.add_child(street)
	root.msaa_3d = Viewport.MSAA_4X
	var player: Player = street.get_node("Player")
	player.set_physics_process(false)
	player.hide()
	RenderingServer.render_loop_enabled = false
	seed(1)
	for step in STEPS:
		await physics_frame
		_act(step, player, street)
		# Other threads make the meshes of what breaks, and get less time here than between real frames.
		OS.delay_msec(2)
		if (step + 1) % arguments[1].to_int() == 0:
			await process_frame
			RenderingServer.force_draw()
			root.get_texture().get_image().save_png(arguments[0].path_join("%03d.png" % step))
	quit()


func _act(step: int, player: Player, street: Street) -> void:
	var steps := WAY.keys()
	var next := steps.bsearch(step, false)
	var from: int = steps[next - 1]
	var to: int = steps[next]
	var share := smoothstep(from, to, step)
	var target: Vector3 = lerp(WAY[from][1], WAY[to][1], share)
	player.position = lerp(WAY[from][0], WAY[to][0], share)
	for first in BURSTS:
		if step >= first and step <= BURSTS[first] and step % STEPS_A_SHOT == 0:
			player.camera.look_at(target)
			player.camera.rotation += Vector3(randfn(0.0, RECOIL), randfn(0.0, RECOIL), 0.0)
			player.shoot()
	player.camera.look_at(target)
	if BLASTS.has(step):
		Destructible3D.explode_all(root.world_3d, BLASTS[step], Grenade.FORCE, Grenade.RADIUS)
		street.show_blast(BLASTS[step])
