@tool
extends "suite.gd"
## Bullet holes and loose chips. The plaster wall is 1.6 m by 1.2, and 12 cm thick.

const SPOT := Vector3(0.1, 0.7, 0.06)
const ROUND := Vector3(0, 0, -10)


func test_a_bullet_leaves_a_hole_that_rays_and_sight_pass_through() -> void:
	add_ground()
	for size: Vector3 in [Vector3.ONE, Vector3(-1.2, 1, 0.8)]:
		var wall := add("plaster")
		wall.scale = size
		var chipped: Array[Vector3] = []
		wall.chipped.connect(func(_chunk: int, at: Vector3) -> void: chipped.append(at))
		await wait(0.1)
		wall.shoot(SPOT * size.abs(), ROUND, 3000.0)
		var hole := SPOT * size.abs() * Vector3(1, 1, 0)
		check(ray(hole + Vector3.BACK, hole + Vector3.FORWARD).is_empty(), "a ray passes at once")
		check(not chipped.is_empty() and chipped[0].distance_to(hole) < 0.15, "it says where: %s" % [chipped])
		check(await rests(wall, 6.0), "the chips rest")
		check_equal(lost_count(wall), 0, "the chunks lost")
		check_between(share_of_rays_through(hole, Vector2(0.3, 0.3)), 0.003, 0.12, "the share through its surroundings")
		for is_still: bool in [false, true]:
			await wait_for_mesh(wall)
			if is_still:
				await wait_for_still_mesh(wall)
			check(not _hides(wall, hole) and _hides(wall, hole + Vector3.LEFT * 0.4), "one sees through the hole alone")
			check_equal(look_of(wall).mesh.get_surface_count(), 2, "the number of draw calls")
		wall.free()


func test_a_bullet_breaks_glass_under_a_preset() -> void:
	var pane := add("glass")
	await wait(0.1)
	var point: Vector3 = ray(Vector3(0.2, 1.4, 1), Vector3(0.2, 1.4, -1)).position
	pane.shoot(point, ROUND, 3000.0)
	await wait(0.5)
	check(ray(point + Vector3.BACK, point + Vector3.FORWARD).is_empty(), "a ray passes")


func test_loose_chips_are_drawn_as_they_fall_and_lie_on_the_level_until_that_goes() -> void:
	var platform := add_ground(self, Vector3(30, 1, 30))
	var wall := add("plaster")
	wall.joins = false
	await wait(0.1)
	wall.shoot(SPOT, ROUND, 3000.0)
	await wait_for_mesh(wall)
	await wait(0.1)
	check(_loose_bounds(wall).has_volume() and _loose_bounds(wall).position.y > 0.1, "chips are in the air")
	check(await rests(wall, 6.0), "they rest")
	check_between(_loose_bounds(wall).position.y, -0.06, 0.02, "the height of the lowest corner")
	check_between(_loose_bounds(wall).end.y, 0.01, 0.25, "the height of the highest")
	platform.free()
	await wait(0.2)
	await wait_for_mesh(wall)
	await wait(0.6)
	check_between(_loose_bounds(wall).end.y, -INF, -0.5, "the height of the highest without the platform")
	check(look_of(wall).custom_aabb.position.y < -0.5, "they are not culled")


func test_a_blast_shatters_chunks_each_of_which_breaks_once() -> void:
	add_ground()
	var wall := add("plaster")
	var broken: Array[int] = []
	wall.chunk_broken.connect(func(chunk: int, _at: Vector3) -> void: broken.append(chunk))
	await wait(0.1)
	var heart := wall.get_chunk_at(SPOT)
	wall.explode(SPOT + Vector3.BACK * 0.05, GRENADE_FORCE * 3.0, GRENADE_RADIUS)
	check(await rests(wall, 10.0), "the debris rests")
	check(wall.get_closest_point(heart, SPOT).is_empty(), "the chunk at its heart is no body")
	check(wall.get_chunk_transform(heart).origin.y < 0.3, "its pose has followed its chips")
	check(heart in broken and broken.all(func(chunk: int) -> bool: return broken.count(chunk) == 1), "each broke once")
	check_equal(share_of_rays_through(SPOT, Vector2(0.1, 0.1)), 1.0, "the share through the hole")


func test_holes_are_saved_and_a_reset_fills_them() -> void:
	add_ground()
	var wall := add("plaster")
	var copy := add("plaster", Vector3(10, 0, 0))
	var chipped: Array[int] = []
	copy.chipped.connect(func(chunk: int, _at: Vector3) -> void: chipped.append(chunk))
	await wait(0.1)
	for shot in 4:
		wall.shoot(SPOT + Vector3.LEFT * 0.2 * shot, ROUND, 3000.0)
	await wait(0.3)
	check_equal(copy.load_state(wall.save_state()), OK, "the result")
	await wait(0.3)
	var share := share_of_rays_through(SPOT, Vector2(0.65, 0.1))
	check(share > 0.0, "there are holes")
	check_equal(share_of_rays_through(SPOT + copy.position, Vector2(0.65, 0.1)), share, "the share through the copy")
	check(not _hides(copy, SPOT + copy.position) and chipped.is_empty(), "they are drawn, and are no news")
	wall.reset()
	await wait(0.1)
	check_equal(share_of_rays_through(SPOT, Vector2(0.65, 0.1)), 0.0, "the share after a reset")
	check(_hides(wall, SPOT), "it is drawn whole")


func test_an_attached_node_is_lost_with_its_chip_alone() -> void:
	var wall := add("plaster")
	var lost: Array[Node3D] = []
	wall.attachment_lost.connect(lost.append)
	await wait(0.1)
	var marks: Array[Node3D] = []
	for index in 8:
		marks.append(Node3D.new())
		add_child(marks[-1])
		marks[-1].position = SPOT + Vector3(0.22, 0, 0).rotated(Vector3.BACK, index) * signf(index)
		wall.attach(marks[-1], wall.get_chunk_at(marks[-1].position))
	wall.shoot(SPOT, ROUND, 3000.0)
	check_equal(lost, [marks[0]], "what is lost")


func _drawn_corners(wall: Destructible3D) -> PackedVector3Array:
	var corners := PackedVector3Array()
	for surface in look_of(wall).mesh.get_surface_count():
		var arrays := drawn_arrays(wall, surface)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		for index: int in arrays[Mesh.ARRAY_INDEX]:
			corners.append(points[index])
	return look_of(wall).global_transform * corners


## Whether a triangle is drawn on the line along Z through a point.
func _hides(wall: Destructible3D, point: Vector3) -> bool:
	var faces := TriangleMesh.new()
	faces.create_from_faces(_drawn_corners(wall))
	return not faces.intersect_segment(point + Vector3.BACK * 0.2, point + Vector3.FORWARD * 0.2).is_empty()


## Of what is drawn outside the wall.
func _loose_bounds(wall: Destructible3D) -> AABB:
	var inside := wall.bundle.get_aabb().grow(0.001)
	var outside: Array[Vector3] = []
	for corner in _drawn_corners(wall):
		if not inside.has_point(corner):
			outside.append(corner)
	return bounds_of(outside) if outside else AABB()
