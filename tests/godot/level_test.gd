@tool
extends "suite.gd"
## Pieces that hold each other up, and the game's own bodies round them.

const UPSTAIRS := Vector3(0, 3, 0)


func test_a_wall_falls_with_the_one_under_it_in_either_order_of_placing() -> void:
	add_ground()
	var lower: Array[Destructible3D] = [add("wall")]
	var upper: Array[Destructible3D] = [add("wall", UPSTAIRS), add("wall", UPSTAIRS + Vector3(20, 0, 0))]
	await wait(0.2)
	lower.append(add("wall", Vector3(20, 0, 0)))
	await wait(0.5)
	check_equal(standing_share(self), 1.0, "the share that stands untouched")
	for index in 2:
		wreck(lower[index])
		await wait(1.0)
		check_equal(upper[index].get_standing_count(), 0, "the count of upper wall %d" % index)


func test_without_joins_it_stands_on_its_baked_anchors() -> void:
	add_ground()
	var lower := add("wall")
	var upper := add("wall", UPSTAIRS)
	upper.joins = false
	await wait(0.1)
	lower.free()
	await wait(0.5)
	check_equal(standing_share(upper), 1.0, "the share that stands")


func test_what_a_piece_held_falls_when_it_is_moved_or_freed() -> void:
	add_ground()
	var ways: Dictionary[String, Callable] = {
		"a jump": func(wall: Node3D) -> void: wall.position.z += 9.0,
		"a slide": func(wall: Node3D) -> void: create_tween().tween_property(wall, "position:z", 3.0, 0.4),
		"freeing": func(wall: Node3D) -> void: wall.queue_free(),
	}
	for way in ways:
		var place := Vector3(20.0 * ways.keys().find(way), 0, 0)
		var lower := add("wall", place)
		var upper := add("wall", place + UPSTAIRS)
		await wait(0.2)
		ways[way].call(lower)
		await wait(1.0)
		check_equal(upper.get_standing_count(), 0, "the count after " + way)


func test_a_piece_that_is_reset_or_moved_in_holds_again() -> void:
	add_ground()
	var lower := add("wall")
	var upper := add("wall", UPSTAIRS)
	wreck(lower)
	await wait(1.0)
	upper.reset()
	lower.reset()
	await wait(1.0)
	check_equal(standing_share(self), 1.0, "the share that stands after a reset")
	var other := add("wall", Vector3(0, 0, 9))
	await wait(0.1)
	other.position = Vector3(1, 0, 0)
	await wait(0.1)
	lower.free()
	await wait(1.0)
	check_between(standing_share(upper), 0.7, 1.0, "the share that stands on the other wall")


func test_a_level_that_is_moved_as_a_whole_stands() -> void:
	var level := Node3D.new()
	add_child(level)
	add_ground(level, Vector3(20, 1, 20))
	var house := add_kit_house(level)
	await wait(0.1)
	await get_tree().process_frame
	level.position.x = 40.0
	check(pieces_of(house)[0].is_chunk_standing(0), "a piece that is asked at once stands")
	await wait(0.2)
	for step in 20:
		level.rotate_y(0.02)
		await get_tree().physics_frame
	await wait(0.5)
	check_equal(standing_share(house), 1.0, "the share that stands")
	house.get_node("Downstairs").free()
	await wait(0.1)
	check_equal(standing_share(house), 0.0, "the share that stands without its ground floor")


func test_a_new_parent_or_scale_drops_nothing() -> void:
	add_ground()
	var lower := add("wall")
	var upper := add("wall", UPSTAIRS)
	await wait(0.1)
	var parent := Node3D.new()
	add_child(parent)
	lower.reparent(parent)
	await wait(0.2)
	lower.scale.x = 1.2
	await wait(0.5)
	check_equal(standing_share(upper), 1.0, "the share that stands")


func test_freeing_a_whole_level_sets_nothing_off() -> void:
	add("wall", Vector3(50, 0, 0))
	var level := Node3D.new()
	add_child(level)
	add_ground(level, Vector3(20, 1, 20))
	var signals: Array[String] = []
	for piece in pieces_of(add_kit_house(level)):
		piece.island_fell.connect(func(_chunks: PackedInt32Array, _at: Vector3) -> void: signals.append("fell"))
		piece.chunk_broken.connect(func(_chunk: int, _at: Vector3) -> void: signals.append("broke"))
		piece.sound.connect(func(clip: String, _at: Vector3, _volume: float) -> void: signals.append(clip))
	await wait(0.2)
	level.queue_free()
	await wait(0.2)
	check_equal(signals, [], "the signals")
	check(ray(Vector3(1, 9, 1), Vector3(1, -9, 1)).is_empty(), "no body is left")


func test_a_deck_is_held_where_the_level_touches_it() -> void:
	add_ground()
	var deck := add("slab", UPSTAIRS)
	await wait(0.1)
	var piers: Array[StaticBody3D] = []
	for x: float in [-3.0, 3.0]:
		piers.append(add_ground(self, Vector3(0.4, 3, 6), Vector3(x, 3, 0)))
	await wait(0.5)
	check_equal(standing_share(deck), 1.0, "the share that stands untouched")
	var middle := deck.get_chunk_at(UPSTAIRS)
	var ring: Dictionary[int, bool] = {}
	for spot in 1000:
		ring[deck.get_chunk_at(UPSTAIRS + Vector3(1.8, 0.04 * (spot % 10), 0).rotated(Vector3.UP, spot))] = true
	for chunk in ring:
		deck.damage_chunk(chunk, INF)
	await wait(1.0)
	check(not deck.is_chunk_standing(middle), "what was cut free fell")
	check_between(standing_share(deck), 0.3, 0.9, "the share that stands")
	for pier in piers:
		pier.queue_free()
	await wait(1.0)
	check_equal(deck.get_standing_count(), 0, "the count without its piers")


func test_joins_are_updated_on_request_and_a_loose_body_holds_nothing() -> void:
	var platform := add_ground(self, Vector3(6, 1, 6))
	var wall := add("wall")
	var ball := add_ball(Vector3(0, 1, 0.29), Vector3.ZERO, 1.0)
	ball.gravity_scale = 0.0
	await wait(0.2)
	platform.position.x = 20.0
	await wait(0.1)
	wall.update_joins()
	await wait(0.2)
	check_equal(wall.get_standing_count(), 0, "the count once the platform has gone")


func test_static_bodies_shield_from_a_blast_and_loose_ones_do_not() -> void:
	add_ground()
	var wall := add("wall")
	var cover := add_box(StaticBody3D.new(), Vector3(8, 6, 0.2), Vector3(0, 3, 0.5))
	await wait(0.1)
	Destructible3D.explode_all(get_world_3d(), Vector3(0, 1.5, 0.8), GRENADE_FORCE * 2.0, GRENADE_RADIUS)
	check_equal(lost_count(wall), 0, "the chunks lost behind cover")
	cover.free()
	add_box(RigidBody3D.new(), Vector3(8, 6, 0.2), Vector3(0, 3, 0.5))
	await wait(0.1)
	Destructible3D.explode_all(get_world_3d(), Vector3(0, 0, 0.8), GRENADE_FORCE * 2.0, GRENADE_RADIUS)
	check(lost_count(wall) > 0, "a grenade on the ground harms it through a loose board")


func test_toughness_multiplies_what_any_harm_takes() -> void:
	add_ground()
	var harms: Dictionary[String, Callable] = {
		"a blast": func(wall: Destructible3D) -> void: wall.explode(wall.position + Vector3(0, 2, 0.3), 20000.0, 1.5),
		"fire": func(wall: Destructible3D) -> void: wall.damage_chunk(wall.get_chunk_at(wall.position + UPSTAIRS), 2e4),
		"a ball": func(wall: Destructible3D) -> void: add_ball(wall.position + Vector3.ONE, Vector3(0, 0, -20), 200),
	}
	for harm in harms:
		var walls: Array[Destructible3D] = []
		for toughness: float in [1.0, 50.0]:
			walls.append(add("wall", Vector3(toughness, 0, 20.0 * harms.keys().find(harm))))
			walls[-1].toughness = toughness
			harms[harm].call(walls[-1])
		await wait(0.3)
		check(lost_count(walls[0]) > 0 and lost_count(walls[1]) == 0, "only the tough wall outlasts " + harm)


func test_a_pane_in_a_vehicle_is_held_by_its_frame_and_its_shards_keep_their_speed() -> void:
	for is_driven: bool in [true, false]:
		var vehicle: PhysicsBody3D = ClassDB.instantiate("AnimatableBody3D" if is_driven else "RigidBody3D")
		vehicle.set(&"sync_to_physics", false)
		vehicle.set(&"gravity_scale", 0.0)
		vehicle.set(&"mass", 5000.0)
		vehicle.set(&"linear_damp_mode", RigidBody3D.DAMP_MODE_REPLACE)
		vehicle.set(&"linear_velocity", Vector3(15, 0, 0))
		# The frame is a post beside the top of the pane, whose baked anchors are at its foot.
		add_box(vehicle, Vector3(0.1, 1.2, 0.1), Vector3(0, 29.4, 0))
		var pane := add("pane", Vector3(-0.79, -1.4, 0), vehicle)
		var shards: Array[int] = []
		pane.chunk_broken.connect(func(chunk: int, _at: Vector3) -> void: shards.append(chunk))
		var start := 0.0
		for step in 37:
			await get_tree().physics_frame
			if step == 20:
				check_equal(standing_share(pane), 1.0, "the share that stands on the way")
				for chunk: int in standing_chunks(pane):
					if pane.get_chunk_transform(chunk).origin.y < 28.6:
						pane.damage_chunk(chunk, INF)
			if step == 30:
				start = pane.get_chunk_transform(shards[0]).origin.x
			if is_driven:
				vehicle.position.x += 0.25
		check_between((pane.get_chunk_transform(shards[0]).origin.x - start) * 10.0, 12.0, 15.5, "a shard's speed")
		check_between(standing_share(pane), 0.3, 0.95, "the share that hangs from the frame")
		vehicle.free()


func test_debris_keeps_the_spin_of_its_parent_and_none_of_a_jump() -> void:
	var turntable := Node3D.new()
	add_child(turntable)
	var wall := add("wall", Vector3(5, 0, 0), turntable)
	var chunk := wall.get_chunk_at(Vector3(7, 3, 0))
	for step in 10:
		await get_tree().physics_frame
		turntable.rotate_y(0.02)
	wall.damage_chunk(chunk, INF)
	var before := wall.get_chunk_transform(chunk)
	turntable.position.y -= 50.0
	await wait(0.1)
	var after := wall.get_chunk_transform(chunk)
	var expected := Vector3(0, 1.2, 0).cross(before.origin)
	var velocity := (after.origin - before.origin) * 10.0
	check_between(velocity.dot(expected) / expected.length_squared(), 0.9, 1.05, "the share of its speed")
	check_between((after.basis * before.basis.transposed()).get_euler().y * 10.0, 1.0, 1.3, "its spin")

	var pane := add("pane", Vector3(0, 20, 0))
	await wait(0.1)
	pane.position.x = 30.0
	wreck(pane)
	await wait(0.2)
	check_between(bounds_of(places_of(pane)).get_center().x, 29.5, 30.5, "where the shards are after a jump")


func test_pieces_that_overlap_fall_without_pushing_each_other_apart() -> void:
	var walls: Array[Destructible3D] = [add("wall", Vector3(0, 40, 0)), add("wall", Vector3(0.3, 40, 0.1))]
	await wait(0.1)
	var before := places_of(self)
	wreck(self)
	await wait(0.5)
	var after := places_of(self)
	var farthest := 0.0
	for index in before.size():
		farthest = maxf(farthest, (after[index] - before[index]).slide(Vector3.UP).length())
	check_between(farthest, 0.0, 0.03, "the farthest that a chunk has gone sideways")
	check_equal(standing_share(walls[1]), 0.0, "the share that stands")


func test_debris_stays_on_the_floor_that_it_was_sunk_in() -> void:
	add_ground()
	add_ground(self, Vector3(6, 3, 0.4), Vector3(0, 2.7, 2.9))
	var floor_piece := add("wall", Vector3(0, 3, 3))
	floor_piece.basis = Basis(Vector3.LEFT, PI / 2.0).scaled_local(Vector3(1.5, 2, 2))
	floor_piece.loads = false
	floor_piece.toughness = 1000.0
	var walls: Array[Destructible3D] = [add("wall", Vector3(0, 3.25, 0)), add("wall", Vector3(1.9, 3.25, 0))]
	walls[1].rotate_y(PI / 2.0)
	walls[1].toughness = 1000.0
	await wait(0.1)
	wreck(walls[0])
	var inside_floor := AABB(Vector3(-2.7, 2.7, -2.7), Vector3(5.4, 0.5, 5.4))
	for sample in 30:
		await wait(0.05)
		check_equal(places_of(walls[0]).filter(inside_floor.has_point), [], "the chunks inside the floor")
	check_equal(standing_share(walls[1]), 1.0, "the share that stands of the other wall")


func test_a_chunk_leaves_its_hole_through_a_joined_piece_but_not_through_the_ground() -> void:
	add_ground()
	var wall := add("wall")
	var lining := add("wall", Vector3(0, 0, -0.05))
	lining.toughness = 1000.0
	await wait(0.1)
	wall.explode(Vector3(0, 0.6, 0.3), GRENADE_FORCE, 1.0)
	await wait(2.0)
	check(lost_count(wall) > 5, "the blast freed chunks")
	for chunk in wall.bundle.get_chunk_count():
		var place := wall.get_chunk_transform(chunk).origin
		check(place.y > 0.0, "chunk %d is over the ground" % chunk)
		check(wall.is_chunk_standing(chunk) or absf(place.z) > 0.2, "chunk %d has left: %s" % [chunk, place])


func test_the_kit_house_stands_on_three_sides_and_falls_as_one_on_none() -> void:
	add_ground()
	var house := add_kit_house()
	var upstairs := house.get_node("Upstairs")
	await wait(2.0)
	check_equal(standing_share(upstairs), 1.0, "the share that stands untouched")
	wreck(house.get_node("Downstairs/Window1"))
	await wait(2.0)
	check_between(standing_share(upstairs), 0.8, 1.0, "the share that stands with a wall gone")
	var before := places_of(upstairs)
	house.get_node("Downstairs").free()
	await wait(0.5)
	check_equal(standing_share(upstairs), 0.0, "the share that stands with none left")
	var after := places_of(upstairs)
	var drops := range(after.size()).map(func(index: int) -> Vector3: return after[index] - before[index])
	var together := drops.filter(func(drop: Vector3) -> bool: return drop.distance_to(Vector3.DOWN * 1.15) < 0.2)
	check_between(float(together.size()) / drops.size(), 0.95, 1.0, "the share that falls straight down together")
	await wait(4.5)
	var everything := bounds_of(solid_places_of(house))
	# A collapse goes differently each time, and now and then leaves a slab on end.
	var yard := AABB(Vector3(-13, -0.1, -13), Vector3(26, 6, 26))
	check(yard.encloses(everything), "nothing is flung: %s" % everything)
	var ruin := places_of(upstairs).filter(AABB(Vector3(-8, -0.1, -8), Vector3(16, 5, 16)).has_point)
	check_between(float(ruin.size()) / drops.size(), 0.97, 1.0, "the share that lies within 5 m of its walls")


func test_a_save_made_while_the_kit_house_falls_loads() -> void:
	add_ground()
	var house := add_kit_house()
	await wait(0.1)
	for piece in pieces_of(house.get_node("Downstairs")).slice(0, 6) as Array[Destructible3D]:
		wreck(piece)
	await wait(1.0)
	var states := pieces_of(house).map(func(piece: Destructible3D) -> PackedByteArray: return piece.save_state())
	var standing := pieces_of(house).map(standing_chunks)
	house.free()
	house = add_kit_house()
	var pieces := pieces_of(house)
	for index in range(pieces.size() - 1, -1, -1):
		var state: PackedByteArray = states[index]
		check_equal(pieces[index].load_state(state), OK, "the result")
	check_equal(pieces.map(standing_chunks), standing, "what stands")
	wreck(house.get_node("Downstairs"))
	await wait(1.0)
	check_equal(standing_share(house), 0.0, "the share that stands once the rest has gone")
