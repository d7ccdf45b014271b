@tool
extends "suite.gd"
## The node's life: moving, saving, overriding and freeing it.


func test_it_can_be_moved_turned_and_scaled() -> void:
	add_ground()
	var wall := add("wall")
	wall.position = Vector3(10, 0, 0)
	wall.rotate_y(PI)
	wall.scale = Vector3.ONE * 2.0
	var whole := wall.get_standing_count()
	await wait(0.1)
	check_equal(share_of_rays_through(Vector3(0, 1.5, 0), Vector2(2, 1.4)), 1.0, "the share where it was")
	check_equal(share_of_rays_through(Vector3(10, 3, 0), Vector2(4, 3)), 0.0, "the share where it is")
	wall.position.x = 20.0
	wall.explode(Vector3(21, 3.5, 0.5), GRENADE_FORCE * 4.0, 2.0)
	await wait(3.0)
	check(wall.get_standing_count() < whole, "a blast in the frame of a move finds it")
	check_between(share_of_rays_through(Vector3(21, 3.5, 0), Vector2(0.3, 0.3)), 0.7, 1.0, "the share at the hole")
	check_equal(share_of_rays_through(Vector3(17, 1.5, 0), Vector2(0.5, 1)), 0.0, "the share beside it")


func test_a_prop_placed_after_it_was_added_is_there() -> void:
	add_ground()
	var crate := add("prop")
	crate.position = Vector3(5, 0, 0)
	await wait(0.5)
	check_between(crate.get_props()[0].global_position.x, 4.9, 5.1, "the prop's x")


func test_a_stretched_and_mirrored_prop_collides_where_it_is_drawn() -> void:
	add_ground()
	var crate := add("prop", Vector3(0, 0.3, 0))
	crate.scale = Vector3(-2, 1, 3)
	await wait(1.0)
	var drawn := look_of(crate).global_transform * look_of(crate).get_aabb()
	check(drawn.size.distance_to(crate.bundle.get_aabb().size * Vector3(2, 1, 3)) < 0.02, "it has its size: %s" % drawn)
	check_between(drawn.position.y, -0.03, 0.03, "the height of its foot")
	var face: Vector3 = ray(Vector3(0, 0.1, 5), Vector3(0, 0.1, 0)).position
	check_between(face.z - drawn.end.z, -0.1, 0.02, "how far its collider reaches past its mesh")


func test_a_prop_that_the_game_frees_is_gone_until_a_reset() -> void:
	var crate := add("prop")
	crate.get_props()[0].queue_free()
	await wait(0.1)
	await wait_for_mesh(crate)
	check(crate.get_props().is_empty() and crate.is_at_rest(), "it is gone")
	check_equal(look_of(crate).mesh.get_surface_count(), 0, "the number of surfaces drawn")
	crate.reset()
	check_equal(crate.get_props().size(), 1, "the number of props after a reset")


func test_it_can_be_mirrored_and_stretched() -> void:
	add_ground()
	for size: Vector3 in [Vector3(-1, 1, 1), Vector3(1.5, 0.8, 2), Vector3(0.7, 1.3, -1)]:
		var wall := add("wall")
		wall.scale = size
		wall.loads = false
		var half := Vector2(2.0 * absf(size.x), 1.5 * size.y)
		var middle := Vector3(0, half.y, 0)
		await wait(0.1)
		check_equal(share_of_rays_through(middle, half), 0.0, "the share through it at %s" % size)
		check_between(share_of_rays_through(middle, half * 1.25), 0.35, 0.37, "the share round it")
		var face: Vector3 = ray(middle + Vector3.BACK, middle).position
		check_between(face.z / absf(size.z), 0.149, 0.151, "where a ray meets its near face")
		var hole := middle + Vector3(0.4 * half.x, 0, 0)
		wall.explode(hole + Vector3(0, 0, face.z + 0.1), GRENADE_FORCE * 8.0, 1.1)
		check(await rests(wall, 10.0), "the debris rests")
		check_between(share_of_rays_through(hole, Vector2(0.2, 0.2)), 0.8, 1.0, "the share at the hole")
		check_equal(share_of_rays_through(hole * Vector3(-1.8, 1, 1), Vector2(0.2, 0.5)), 0.0, "the share far from it")
		wall.damage_chunk(wall.get_chunk_at(middle - Vector3(half.x, 0, 0)), INF)
		await wait_for_mesh(wall)
		check(is_skinned(wall), "it is skinned while a chunk moves")
		_check_drawing(wall, drawn_arrays(wall, 1))
		await wait_for_still_mesh(wall)
		_check_drawing(wall, drawn_arrays(wall, 1))
		wall.free()


## Cut faces are flat, so each one's normal is that of its corners. Godot turns over those of a mirrored node.
func _check_drawing(wall: Destructible3D, arrays: Array) -> void:
	var to_world := look_of(wall).global_transform
	var points: PackedVector3Array = to_world * arrays[Mesh.ARRAY_VERTEX]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	for at in range(0, indices.size(), 60):
		var corner := points[indices[at]]
		var area := (points[indices[at + 2]] - corner).cross(points[indices[at + 1]] - corner)
		var normal: Vector3 = to_world.basis.inverse().transposed() * arrays[Mesh.ARRAY_NORMAL][indices[at]]
		if area.length() > 0.01:
			var cosine := area.normalized().dot(normal.normalized()) * signf(to_world.basis.determinant())
			check_between(cosine, 0.999, 1.001, "the cosine between a normal and its face")
		var distance: float = wall.get_closest_point(wall.get_chunk_at(corner), corner).distance
		check_between(distance, -0.05, 0.05, "a corner's distance from a chunk")


func test_an_unusable_placement_is_an_error_and_changes_nothing() -> void:
	expected_errors = ["cannot break or collide. It is skewed", "stays where it was. Its scale is (1.0, 0.0, 1.0)"]
	add_ground()
	var parent := Node3D.new()
	parent.transform = Transform3D(Basis(Vector3(1, 0, 0), Vector3(0.5, 1, 0), Vector3(0, 0, 1)))
	add_child(parent)
	var wall := add("wall", Vector3.ZERO, parent)
	var upper := add("wall", Vector3(0, 3, 0))
	check_equal(wall._get_configuration_warnings().size(), 1, "the number of warnings")
	parent.transform = Transform3D()
	await wait(0.1)
	check_equal(wall._get_configuration_warnings().size(), 0, "the number of warnings once it is square")
	parent.transform = Transform3D(Basis.from_scale(Vector3(1, 0, 1)), Vector3(9, 0, 0))
	await wait(0.5)
	check_equal(share_of_rays_through(Vector3(0, 1.5, 0), Vector2(2, 1.5)), 0.0, "the share where it was")
	check(look_of(wall).global_transform.is_equal_approx(Transform3D()), "it is drawn where it was")
	check_equal(standing_share(upper), 1.0, "the share that stands of what it holds")
	parent.transform = Transform3D(Basis(), Vector3(9, 0, 0))
	await wait(0.1)
	check_equal(look_of(wall).global_position, Vector3(9, 0, 0), "where it is drawn once it can be")


func test_reset_makes_it_whole() -> void:
	var wall := add("wall")
	var whole_mesh := look_of(wall).mesh
	wall.explode(Vector3(0, 1.5, 0.3), GRENADE_FORCE, GRENADE_RADIUS)
	await wait_for_mesh(wall)
	check(look_of(wall).mesh != whole_mesh, "it is drawn broken")
	wall.reset()
	await wait(0.1)
	check_equal(wall.get_standing_count(), wall.bundle.get_chunk_count(), "the standing count")
	check_equal(look_of(wall).mesh, whole_mesh, "the mesh")
	check_equal(share_of_rays_through(Vector3(0, 1.5, 0), Vector2(2, 1.5)), 0.0, "the share through it")


func test_a_saved_state_loads_into_another_node() -> void:
	add_ground()
	var wall := add("wall")
	wall.explode(Vector3(0, 1.5, 0.3), GRENADE_FORCE, 1.2)
	check(await rests(wall, 8.0), "the debris rests")
	var state := wall.save_state()
	var copy := add("wall", Vector3(30, 0, 0))
	check_equal(copy.load_state(state), OK, "the result")
	check(await rests(copy, 8.0), "the copy's debris rests")
	check_equal(standing_chunks(copy), standing_chunks(wall), "what stands")
	check_between(share_of_rays_through(Vector3(30, 1.5, 0), Vector2(0.2, 0.2)), 0.9, 1.0, "the share at the hole")

	expected_errors = ["another chunk layout", "load_state"]
	check_equal(add("pane", Vector3(-30, 0, 0)).load_state(state), ERR_INVALID_DATA, "the result for another bundle")
	check_equal(copy.load_state(state.slice(0, 40)), ERR_INVALID_DATA, "the result for a part of a state")
	check_equal(standing_chunks(copy), standing_chunks(wall), "what stands after that")


func test_damage_outlasts_a_change_of_parent() -> void:
	var wall := add("wall")
	wall.explode(Vector3(0, 1.5, 0.3), GRENADE_FORCE, 1.0)
	await wait(0.5)
	var standing := standing_chunks(wall)
	var parent := Node3D.new()
	add_child(parent)
	wall.reparent(parent)
	check_equal(standing_chunks(wall), standing, "what stands")


func test_a_handler_may_free_the_node() -> void:
	var wall := add("wall")
	var id := wall.get_instance_id()
	wall.chunk_broken.connect(
		func(_chunk: int, _at: Vector3) -> void:
			remove_child(wall)
			wall.queue_free()
	)
	add_ball(Vector3(1, 1.5, 1), Vector3(0, 0, -20), 400.0, 0.25)
	await wait(0.5)
	check(not is_instance_id_valid(id), "it is gone")


func test_materials_and_sounds_can_be_overridden_and_are_saved() -> void:
	var wall := add("wall")
	var material := StandardMaterial3D.new()
	var stream := AudioStreamWAV.new()
	wall.set("material_overrides/Concrete", material)
	wall.set("sounds/concrete_break", stream)
	var scene := PackedScene.new()
	scene.pack(wall)
	var copy: Destructible3D = scene.instantiate()
	add_child(copy)
	check_equal(look_of(copy).get_active_material(0), material, "the whole wall's material")
	copy.explode(Vector3(0, 1.5, 0.3), GRENADE_FORCE, 1.0)
	await wait_for_mesh(copy)
	check_equal(look_of(copy).get_active_material(0), material, "the broken wall's material")
	var voices := copy.find_children("*", "AudioStreamPlayer3D", true, false)
	check_equal(voices[0].get("stream"), stream, "what is played")


func test_a_hundred_instances_made_and_freed_leak_nothing() -> void:
	await let_sounds_go(get_tree())
	add_ground()
	var kept: Array[Resource] = [load("res://tests/wall.rubble"), load("res://tests/prop.rubble")]
	var first := add("wall")
	await wait_for_readiness(first)
	first.free()
	var objects: Array[float] = []
	var bytes := 0
	# The first rounds fill caches.
	for count: int in [10, 10, 100]:
		bytes = OS.get_static_memory_usage()
		await _make_and_free(count)
		objects.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	check_equal(objects[2], objects[1], "the number of objects")
	check_equal(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), 0.0, "the number of orphans")
	check_between(OS.get_static_memory_usage() - bytes, -INF, 50000, "the growth in bytes")
	check(ray(Vector3(0, 0.5, 3), Vector3(0, 0.5, -3)).is_empty(), "no body is left")
	for bundle in kept:
		check_equal(bundle.changed.get_connections(), [], "what listens to the bundle")


func _make_and_free(count: int) -> void:
	for index in count:
		var destructible := add("wall" if index % 4 else "prop")
		destructible.explode(Vector3(0, 1, 0.3), GRENADE_FORCE, 0.7)
		await wait(0.03)
		destructible.queue_free()
	await wait(0.1)
