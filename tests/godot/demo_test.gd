@tool
extends "suite.gd"
## The demo's throwing, played through its own scripts.

const Disc := preload("res://demo/disc.gd")
const Player := preload("res://demo/player.gd")


func test_the_street_stands_until_it_is_shot_and_bombed() -> void:
	var scene: PackedScene = load("res://demo/street.tscn")
	var street := scene.instantiate()
	add_child(street)
	var player: Player = street.get_node("Player")
	var pane: Destructible3D = street.get_node("Pane")
	var house: Destructible3D = street.get_node("House1")
	await wait(1.0)
	for standing: Destructible3D in [pane, house]:
		check_equal(standing.get_standing_count(), standing.bundle.get_chunk_count(), "the standing count")
	check_equal(standing_share(street.get_node("House3/Upstairs")), 1.0, "the share that stands of the kit house")
	var target := pane.position + Vector3.UP
	check(not ray(target + Vector3.BACK * 0.1, target + Vector3.FORWARD * 0.1).is_empty(), "the pane is whole")
	player.camera.look_at(target)
	player.shoot()
	player.position = Vector3(-3, 0, -2.8)
	player.camera.look_at(Vector3(-4.5, -1, -3))
	player.throw_grenade()
	await wait(2.0)
	check(ray(target + Vector3.BACK * 0.1, target + Vector3.FORWARD * 0.1).is_empty(), "the pane has a hole")
	check(lost_count(house) > 0, "the house broke")


func test_the_disc_sticks_where_it_touched_stays_with_its_chunk_and_returns() -> void:
	var wall := add("wall", Vector3(0.1, 0, -5))
	var player := await _add_player()
	var disc := player.disc
	disc.throw(Vector3(0, 0, -60))
	await wait(0.3)
	check_equal(disc.state, Disc.State.STUCK, "the disc's state")
	check_between(disc.global_position.z - (-5.0 + 0.15), 0.06, 0.12, "its centre's distance from the wall")

	var chunk := wall.get_chunk_at(disc.global_position + Vector3.FORWARD * 0.08)
	var place := wall.get_chunk_transform(chunk).inverse() * disc.global_position
	wall.explode(disc.global_position, GRENADE_FORCE, 1.0)
	await wait(2.0)
	# Attachments follow at the end of a step, and the chunk may still be rolling.
	await get_tree().process_frame
	check(disc.global_position.y < 1.0, "it fell")
	check(disc.global_position.distance_to(wall.get_chunk_transform(chunk) * place) < 0.001, "it is on its chunk")

	disc.recall()
	var states := {}
	for step in 180:
		var before := disc.global_position
		await get_tree().physics_frame
		states[disc.state] = true
		player.position.x += 0.03
		check(disc.global_position.distance_to(before) < 0.4, "it does not jump, in state %d" % disc.state)
	check_equal(states.keys(), [Disc.State.RETURNING, Disc.State.DOCKING, Disc.State.HELD], "its way back")


func test_a_flick_pulls_a_prop_and_walking_does_not() -> void:
	var crate := add("prop", Vector3(0, 0, -6))
	var player := await _add_player()
	var prop := crate.get_props()[0]
	player.camera.look_at(prop.global_position)
	await wait(0.1)
	player.point_at_prop()
	check_equal(player.hand.target, prop, "the target")
	for step in 20:
		player.position.x += 0.15 if step < 10 else -0.15
		player.rotate_y(0.2 if step < 10 else -0.2)
		await get_tree().physics_frame
	check(prop.global_position.z < -5.9, "running and turning leave it alone")
	player.hand.position += Vector3.UP * 0.1
	await wait(1.5)
	check_equal(player.hand.held, prop, "what the hand holds")
	check(prop.global_position.distance_to(player.hand.global_position) < 1.0, "it is at the hand")


func _add_player() -> Player:
	add_ground()
	var scene: PackedScene = load("res://demo/player.tscn")
	var player: Player = scene.instantiate()
	add_child(player)
	await wait(0.3)
	return player
