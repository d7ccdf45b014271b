@tool
extends "suite.gd"
## What a game's bodies, and falling slabs, do to what they hit.

const CAR := Vector3(1.8, 1.1, 4.2)
const PERSON := Vector3(0.6, 1.7, 0.6)


class Crash:
	var lost: int
	## Of the body's nose past the middle of the model, in metres.
	var depth := -INF
	var speed: float


func test_damage_follows_energy() -> void:
	add_ground()
	var parking := await _drive("wall", 1500.0, CAR, 1.1)
	var bump := await _drive("wall", 1500.0, CAR, 8.0)
	var crash := await _drive("wall", 1500.0, CAR, 30.0)
	check_equal(parking.lost, 0, "the chunks that parking takes")
	check(bump.lost > 0 and bump.lost < crash.lost, "a bump takes %d, and a crash %d" % [bump.lost, crash.lost])
	check_between(bump.depth, -0.3, 0.5, "how far a bump gets")
	check_between(crash.depth, 4.0, INF, "how far a crash gets")


func test_a_tank_drives_through_and_leaves_a_hole_of_its_size() -> void:
	add_ground()
	var tank := await _drive("wall", 40000.0, Vector3(1.6, 1.2, 4), 10.0)
	check_between(tank.speed, 7.0, 9.99, "the speed that it keeps")
	check_between(tank.lost, 30, 150, "the chunks that it takes of 250")


func test_rubble_in_front_of_a_wall_does_not_stop_a_tank() -> void:
	add_ground()
	var heap := add("textured_small_wall", Vector3(0, 0, 0.6))
	wreck(heap)
	check(await rests(heap, 8.0), "the rubble rests")
	var tank := await _drive("wall", 60000.0, Vector3(1.6, 1.2, 4), 10.0, 1.5)
	check_between(tank.depth, 3.0, INF, "how far it gets")


func test_a_runner_breaks_glass_and_not_a_wall() -> void:
	add_ground()
	check_equal((await _drive("wall", 80.0, PERSON, 5.0)).lost, 0, "the chunks of the wall")
	check_between((await _drive("pane", 80.0, PERSON, 5.0)).depth, 1.0, INF, "how far it gets past the pane")


func test_a_crate_that_slides_through_a_pane_spares_the_floor_that_it_is_on() -> void:
	add_ground()
	var floor_piece := add("wall", Vector3(0, 0.15, 3))
	floor_piece.basis = Basis(Vector3.LEFT, PI / 2.0).scaled_local(Vector3(1, 2, 1))
	floor_piece.toughness = 0.05
	var pane := add("pane", Vector3(0, 0.3, 0))
	var crate: RigidBody3D = add_box(RigidBody3D.new(), Vector3.ONE * 0.8, Vector3(0, 0.7, 1.5))
	crate.mass = 300.0
	crate.linear_velocity = Vector3(0, 0, -9)
	await wait(0.35)
	check(lost_count(pane) > 0 and crate.position.z < -0.5, "it is through the pane, at %s" % crate.position)
	check_equal(lost_count(floor_piece), 0, "the chunks that the floor lost")


func test_a_harder_strike_reaches_further() -> void:
	var counts: Array[int] = []
	for impulse: float in [50.0, 1000.0, 20000.0]:
		var wall := add("wall", Vector3(0, 0, 10.0 * counts.size()))
		wall.strike(wall.position + Vector3(0, 2, 0.15), Vector3(0, 0, -impulse))
		counts.append(lost_count(wall))
	check(counts[0] == 0 and counts[1] > 0 and counts[2] > 5 * counts[1], "the chunks lost are %s" % [counts])


func test_a_falling_slab_harms_what_it_hits() -> void:
	add_ground()
	var below := add("wall")
	var pier := add_ground(self, Vector3(6, 1, 6), Vector3(0, 9, 0))
	add("slab", Vector3(0, 9, 0))
	await wait(0.2)
	pier.free()
	await wait(0.8)
	check_equal(lost_count(below), 0, "the chunks lost while it falls")
	await wait(1.0)
	check(lost_count(below) > 0, "the wall lost chunks")


func test_without_landings_or_loads_an_island_stays_whole_and_a_bond_holds_anything() -> void:
	add_ground()
	var pier := add_ground(self, Vector3(6, 1, 6), Vector3(0, 6, 0))
	var slab := add("slab", Vector3(0, 6, 0))
	slab.landings = false
	var bodies: Array[int] = []
	slab.island_fell.connect(func(chunks: PackedInt32Array, _at: Vector3) -> void: bodies.append(chunks.size()))
	var house := add("house", Vector3(20, 0, 0))
	house.loads = false
	var roof := Vector3(20, 3.2, 0)
	house.set_load(house.get_chunk_at(roof), roof, Vector3.DOWN * 2e7)
	await wait(0.1)
	pier.free()
	check(await rests(slab, 6.0), "the slab rests")
	check_equal(bodies, [slab.bundle.get_chunk_count()], "the sizes of its islands")
	check_equal(lost_count(house), 0, "the chunks that the load takes")


## Slides a box along -Z into a model.
func _drive(bundle: String, mass: float, size: Vector3, speed: float, gap := 0.5) -> Crash:
	var target := add(bundle)
	var body := RigidBody3D.new()
	body.mass = mass
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.lock_rotation = true
	body.axis_lock_linear_y = true
	body.linear_velocity = Vector3(0, 0, -speed)
	add_box(body, size, Vector3(0, size.y / 2.0 + 0.3, size.z / 2.0 + gap))
	var crash := Crash.new()
	for step in 60:
		await get_tree().physics_frame
		crash.depth = maxf(crash.depth, size.z / 2.0 - body.position.z)
	crash.lost = lost_count(target)
	crash.speed = -body.linear_velocity.z
	body.free()
	target.free()
	return crash
