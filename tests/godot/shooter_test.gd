@tool
extends "suite.gd"
## A destructible among the rest of a game: its floors, vehicles, characters, navigation and light.

const BREACH: Array[Vector3] = [Vector3(0, 0.5, 0.4), Vector3(0, 1.5, 0.4), Vector3(0, 2.5, 0.4)]


func test_shards_stay_over_a_floor_of_triangles() -> void:
	var plane := PlaneMesh.new()
	plane.size = Vector2(100, 100)
	plane.subdivide_width = 9
	plane.subdivide_depth = 9
	_add_body(StaticBody3D.new(), plane.create_trimesh_shape(), self)
	for height: float in [0.0, 3.0, 25.0]:
		add("pane", Vector3(height, height, 2))
	add("pane", Vector3(-10, 8, 0)).rotate_x(PI / 2.0)
	add("wall", Vector3(-20, 40, 0)).scale = Vector3.ONE * 0.5
	await wait(0.1)
	wreck(self)
	var lowest := INF
	for sample in 16:
		await wait(0.25)
		lowest = minf(lowest, bounds_of(places_of(self)).position.y)
	check_between(lowest, -0.021, 0.1, "the height of the lowest chunk")


func test_a_body_that_a_script_drives_breaks_what_is_in_its_way() -> void:
	var frozen := RigidBody3D.new()
	frozen.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
	frozen.freeze = true
	var unsynced := AnimatableBody3D.new()
	unsynced.sync_to_physics = false
	var bodies: Array[PhysicsBody3D] = [AnimatableBody3D.new(), unsynced, frozen, CharacterBody3D.new()]
	var targets: Array[Destructible3D] = []
	for body in bodies:
		targets.append(add("pane" if body is CharacterBody3D else "wall", Vector3(10.0 * targets.size(), 0, 0)))
		add_box(body, Vector3(1.2, 1.2, 3), targets[-1].position + Vector3(0, 1.2, 3))
	for step in 40:
		await get_tree().physics_frame
		for body in bodies:
			body.position.z -= 0.2
	await wait(0.5)
	for target in targets:
		check(lost_count(target) > 0, "body %d broke chunks" % targets.find(target))
		var hole := target.position + Vector3(0, 1.2, 0)
		check_between(share_of_rays_through(hole, Vector2(0.5, 0.5)), 0.9, 1.0, "the share through its hole")
	check_equal(share_of_rays_through(Vector3(1.7, 0.6, 0), Vector2(0.2, 0.5)), 0.0, "the share beside a hole")


func test_a_jump_or_a_character_that_walks_into_glass_breaks_nothing() -> void:
	add_ground()
	var pane := add("pane")
	var lift := add_box(AnimatableBody3D.new(), Vector3.ONE, Vector3(0, 1.4, 9))
	await wait(0.1)
	lift.position.z = -9.0
	await wait(0.1)
	var walker := await _walk(0.0, 1.0)
	check_between(walker.z, 0.2, 0.4, "where the walker stops")
	check_equal(lost_count(pane), 0, "the chunks lost")


func test_small_debris_stops_no_character_and_cover_does() -> void:
	add_ground()
	var wall := add("wall")
	wall.debris_lifetime_scale = 0.0
	var slab := add("textured_wall", Vector3(20, 0, 0))
	wreck(self)
	check(await rests(wall, 10.0) and await rests(slab, 10.0), "the debris rests")
	check_between((await _walk(0.0, 2.0)).z, -INF, -3.9, "how far a walker gets through small debris")
	var cover := slab.get_chunk_transform(0).origin
	check_equal(_layer_under(cover), 1, "the layer of cover")
	check_equal(_layer_under(wall.get_chunk_transform(0).origin), 1 << 31, "the layer of small debris")
	wall.debris_layer = 1
	check_between((await _walk(0.0, 2.0)).z, -2.0, INF, "how far it gets once that is on its layer")


func test_navigation_stops_at_a_wall_and_leads_through_its_breach_once_that_has_settled() -> void:
	var region := _add_region()
	var wall := add("wall", Vector3.ZERO, region)
	wall.scale.x = -1.0
	var boxes: Array[AABB] = []
	wall.settled.connect(boxes.append)
	await wait(0.5)
	check_equal(_ways_through(region, Vector3.ZERO), 0, "the ways through the whole wall")
	check_equal(boxes, [], "what has settled before a hit")
	for centre in BREACH:
		wall.explode(centre, 1e5, 1.3)
	check(await rests(wall, 12.0), "the debris rests")
	await wait(0.1)
	check_equal(boxes.size(), 1, "the times that it has settled")
	check(boxes[0].has_point(Vector3(0, 1.5, 0)) and boxes[0].size.x < 4.5, "the box has the breach: %s" % boxes[0])
	check_equal(_ways_through(region, Vector3.ZERO), 3, "the ways through the breach")
	check_equal(_ways_through(region, Vector3(1.8, 0, 0)), 0, "the ways beside it")
	wall.reset()
	await wait(0.2)
	check(boxes.size() == 2 and boxes[1].is_equal_approx(boxes[0]), "a reset settles where the breach was")


func test_navigation_goes_round_cover_where_that_lies() -> void:
	var region := _add_region()
	var pier := add_ground(self, Vector3(1, 1, 1), Vector3(0, 4, 0))
	var block := add("textured_wall", Vector3(0, 4, 0), region)
	block.landings = false
	block.scale = Vector3(0.5, 0.25, 5)
	var boxes: Array[AABB] = []
	block.settled.connect(boxes.append)
	await wait(0.1)
	check_equal(_ways_through(region, Vector3(0.9, 0, 0)), 3, "the ways under it")
	pier.free()
	await wait(0.5)
	check(await rests(block, 8.0), "it rests")
	await wait(0.1)
	check_equal(_ways_through(region, Vector3(0.9, 0, 0)), 0, "the ways where it lies")
	check(boxes[-1].has_point(Vector3(0, 0.3, 0)) and boxes[-1].has_point(Vector3(0, 4.3, 0)), "both places settled")


func test_a_model_of_many_parts_and_a_large_one_goes_on_colliding() -> void:
	var meshes: Dictionary[String, Mesh] = {"Hill": box_mesh(Vector3(4, 3, 1), Vector3(-5, 1.5, 0), "stone", 230)}
	for post in 600:
		meshes["Post%d" % post] = box_mesh(Vector3(0.2, 1, 0.2), Vector3(0.4 * post, 0.5, 0), "stone")
		meshes["Post%d" % post].surface_set_material(0, meshes["Hill"].surface_get_material(0))
	var model := add_bundle(bake_meshes(meshes, ["--chunks", "700", "--no-pack"]))
	for hit in 2:
		await wait(0.1)
		check_equal(ray(Vector3(-5, 1, 2), Vector3(-5, 1, 0)).get("collider"), model, "what a ray meets of the hill")
		check_equal(ray(Vector3(40, 0.5, 2), Vector3(40, 0.5, 0)).get("collider"), model, "and of a post")
		model.damage_chunk(model.get_chunk_at(Vector3(hit, 1, 0)), INF)


func test_nothing_is_drawn_once_the_last_chunk_has_gone() -> void:
	var pane := add("pane")
	pane.debris_lifetime_scale = 0.01
	wreck(pane)
	await wait(4.0)
	for step in 500:
		if look_of(pane).form != Look.Form.STILL:
			OS.delay_msec(1)
			await get_tree().process_frame
	check_equal(look_of(pane).mesh.get_surface_count(), 0, "the number of surfaces")


func test_a_lightmap_takes_the_whole_model_and_cut_faces_take_the_light_of_the_skin() -> void:
	var source := box_mesh(Vector3(3, 2, 1), Vector3(0, 1, 0), "stone", 0, true)
	var wall := add_bundle(bake_meshes({"Wall": source}, ["--chunks", "40"]))
	var baked: ArrayMesh = wall.get_bake_meshes()[0]
	check(baked.surface_get_format(0) & Mesh.ARRAY_FORMAT_TEX_UV2 != 0, "what is baked has lightmap UVs")
	check_equal(add("wall", Vector3(9, 0, 0)).get_bake_meshes(), [], "what is baked of a model with none")
	var light := LightmapGI.new()
	light.light_data = LightmapGIData.new()
	light.light_data.add_user(NodePath("../" + wall.name), Rect2(0.5, 0, 0.5, 1), 0, 0)
	add_child(light)
	wreck(wall)
	await wait_for_mesh(wall)
	check_equal(look_of(wall).lightmap._rectangle, Rect2(0.5, 0, 0.5, 1), "the broken mesh's place in the lightmap")
	var charts: PackedVector2Array = source.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV2]
	var corners: PackedInt32Array = source.surface_get_arrays(0)[Mesh.ARRAY_INDEX]
	var cut: PackedVector2Array = look_of(wall).mesh.surface_get_arrays(1)[Mesh.ARRAY_TEX_UV2]
	for vertex in range(0, cut.size(), 20):
		var is_in_chart := func(at: int) -> bool:
			var chart := PackedVector2Array([charts[corners[at]], charts[corners[at + 1]], charts[corners[at + 2]]])
			return Geometry2D.is_point_in_polygon(cut[vertex], chart)
		check(range(0, corners.size(), 3).any(is_in_chart), "a cut face's UV is in a chart: %s" % cut[vertex])


## Where a stock character is after it has walked along -Z.
func _walk(x: float, seconds: float) -> Vector3:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	var walker := CharacterBody3D.new()
	walker.position = Vector3(x, 0.92, 4)
	_add_body(walker, capsule, self)
	for step in ceili(seconds * 60.0):
		await get_tree().physics_frame
		walker.velocity = Vector3(0, walker.velocity.y - 9.8 / 60.0, -5)
		walker.move_and_slide()
	walker.queue_free()
	return walker.position


func _layer_under(point: Vector3) -> int:
	var rid: RID = ray(point + Vector3.UP * 4.0, point).rid
	return PhysicsServer3D.body_get_collision_layer(rid)


func _add_region() -> NavigationRegion3D:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	add_child(region)
	add_ground(self, Vector3(200, 2, 200))
	return region


## Of the three ways to parse a level: how many give a mesh on the ground at a point.
func _ways_through(region: NavigationRegion3D, point: Vector3) -> int:
	var ground := PlaneMesh.new()
	ground.size = Vector2(10, 10)
	var mesh := region.navigation_mesh
	var ways := 0
	for parsed: int in NavigationMesh.PARSED_GEOMETRY_MAX:
		mesh.geometry_parsed_geometry_type = parsed as NavigationMesh.ParsedGeometryType
		var source := NavigationMeshSourceGeometryData3D.new()
		NavigationServer3D.parse_source_geometry_data(mesh, source, region)
		source.add_mesh_array(ground.get_mesh_arrays(), Transform3D())
		NavigationServer3D.bake_from_source_geometry_data(mesh, source)
		var points := mesh.get_vertices()
		for polygon in mesh.get_polygon_count():
			var outline := PackedVector2Array()
			for corner in mesh.get_polygon(polygon):
				if points[corner].y < 0.7:
					outline.append(Vector2(points[corner].x, points[corner].z))
			ways += int(Geometry2D.is_point_in_polygon(Vector2(point.x + 0.03, point.z + 0.01), outline))
	return ways
