@tool
extends "suite.gd"
## What is decoded when, and what bundles share.

const BUDGET := "rubble/memory/ready_megabytes"
const SPOT := Vector3(0.1, 0.7, 0.06)


func test_an_unbroken_model_stands_and_collides_on_its_first_tier_and_any_harm_opens_the_rest() -> void:
	ProjectSettings.set_setting(BUDGET, 0)
	add_ground()
	var harms: Dictionary[String, Callable] = {
		"a bullet": func(wall: Destructible3D) -> void: wall.shoot(wall.position + SPOT, Vector3.FORWARD, 3000.0),
		"a blast": func(wall: Node3D) -> void: Destructible3D.explode_all(get_world_3d(), wall.position + SPOT, 3e4, 1),
		"a ball": func(wall: Node3D) -> void: add_ball(wall.position + Vector3(0, 0.7, 1), Vector3(0, 0, -20), 50.0),
	}
	var state := PackedByteArray()
	for harm in harms:
		var wall := _add_afresh("plaster", 10.0 * harms.keys().find(harm))
		await wait_for_readiness(wall)
		check_equal(share_of_rays_through(wall.position + SPOT, Vector2(0.3, 0.3)), 0.0, "the share through it")
		check(not wall.bundle._model.has_rest and not wall.bundle._model.tables.is_whole(), "no more is decoded")
		harms[harm].call(wall)
		await wait(0.5)
		check(share_of_rays_through(wall.position + SPOT, Vector2(0.3, 0.3)) > 0.0, harm + " makes a hole")
		await wait_for_mesh(wall)
		check(look_of(wall).form != Look.Form.WHOLE, harm + " comes to show")
		state = wall.save_state()
	var copy := _add_afresh("plaster", -10.0)
	check_equal(copy.load_state(state), OK, "the result of a load")
	await wait(0.1)
	check(share_of_rays_through(copy.position + SPOT, Vector2(0.3, 0.3)) > 0.0, "a load makes a hole")
	ProjectSettings.set_setting(BUDGET, null)


func test_what_is_nearest_to_the_camera_is_made_ready_as_far_as_the_budget_goes() -> void:
	ProjectSettings.set_setting(BUDGET, 1)
	var camera := Camera3D.new()
	add_child(camera)
	var walls: Array[Destructible3D] = []
	for index in 6:
		walls.append(_add_afresh("wall", 10.0 * index))
	for nearest: int in [0, 5]:
		camera.position = walls[nearest].position
		await wait(0.6)
		await wait_for_readiness(walls[0])
		var decoded := walls[0]._readiness._decoded
		check(decoded.has(walls[nearest].bundle._model), "the nearest is decoded")
		check(not decoded.has(walls[5 - nearest].bundle._model), "the farthest is not")
		check(not walls[nearest]._instance.warm_up(true), "the nearest has all its shapes")
		check(not walls[5 - nearest]._instance.warm_up(false), "even the farthest has its standing ones")
		check(nearest == 5 or walls[5]._instance.warm_up(true), "it lacks those of debris until it has been near")
	camera.look_at_from_position(Vector3(0, 1.5, 30), walls[5].position + Vector3.UP)
	await wait(0.6)
	await wait_for_readiness(walls[0])
	check(walls[0]._readiness._decoded.has(walls[5].bundle._model), "the farthest is decoded once it is aimed at")
	for wall in walls:
		wall.explode(wall.position + Vector3(0, 1.5, 0.3), GRENADE_FORCE, 1.0)
		check(lost_count(wall) > 0 and lost_count(wall) == lost_count(walls[0]), "each breaks alike, ready or not")
	ProjectSettings.set_setting(BUDGET, null)


func test_a_hit_on_a_model_that_is_not_ready_takes_effect_at_once_and_leaves_the_rest_to_another_thread() -> void:
	ProjectSettings.set_setting(BUDGET, 0)
	var walls: Array[Destructible3D] = [_add_afresh("plaster", 0.0), _add_afresh("plaster", 10.0)]
	walls[1].bundle.get_chip_count()
	await wait_for_readiness(walls[0])
	for wall in walls:
		wall.explode(wall.position + SPOT, 3e4, 1.0)
	check(not walls[0].bundle._model.tables.is_whole(), "the hit has not decoded all of it")
	check(lost_count(walls[0]) > 0, "it breaks")
	check_equal(lost_count(walls[0]), lost_count(walls[1]), "the chunks that it loses, as one that was ready")
	for wall in walls:
		await wait_for_mesh(wall)
		check(look_of(wall).form != Look.Form.WHOLE, "it is drawn broken")
	ProjectSettings.set_setting(BUDGET, null)


func test_a_model_can_be_hit_or_freed_while_it_is_being_decoded() -> void:
	for steps in 4:
		var hit := _add_afresh("house", 0.0)
		var freed := _add_afresh("wall", 20.0)
		await wait(steps / 60.0)
		freed.free()
		hit.damage_chunk(0, INF)
		check(not hit.is_chunk_standing(0), "it breaks")
		await wait(steps / 60.0)
		hit.free()


func test_bundles_share_an_image_as_one_of_the_project_s_textures() -> void:
	var textures: Array[Texture2D] = []
	for destructible: Destructible3D in [add("shared_wall"), add("shared_small_wall")]:
		for material: BaseMaterial3D in destructible.bundle.get_materials():
			if material.albedo_texture:
				textures.append(material.albedo_texture)
	check(textures.size() == 2 and textures[0] == textures[1], "there is one texture: %s" % [textures])
	check(textures[0] is CompressedTexture2D and textures[0].get_width() > 1, "Godot has imported it")
	check(textures[0].resource_path.begins_with("res://tests/textures/"), "it is the project's")


func test_the_whole_mesh_gets_levels_of_detail_and_a_shadow_mesh() -> void:
	var ball := SphereMesh.new()
	var mesh := look_of(add_bundle(bake_meshes({"Ball": ball}, ["--chunks", "2"]))).mesh
	for step in 2000:
		if not mesh.shadow_mesh:
			OS.delay_msec(1)
			await get_tree().process_frame
	var surface: Dictionary = mesh.get(&"_surfaces")[0]
	check(surface.has("lods"), "it has levels of detail")
	check(mesh.shadow_mesh.surface_get_array_len(0) < mesh.surface_get_array_len(0), "its shadow has fewer vertices")
	var arrays := mesh.surface_get_arrays(0)
	var tangents: PackedFloat32Array = arrays[Mesh.ARRAY_TANGENT]
	var side: float = ball.get_mesh_arrays()[Mesh.ARRAY_TANGENT][3]
	for vertex in range(0, mesh.surface_get_array_len(0), 37):
		var point: Vector3 = arrays[Mesh.ARRAY_VERTEX][vertex]
		var normal: Vector3 = arrays[Mesh.ARRAY_NORMAL][vertex]
		var tangent := Vector3(tangents[4 * vertex], tangents[4 * vertex + 1], tangents[4 * vertex + 2])
		check_between(normal.dot(point.normalized()), 0.999, 1.001, "a normal's cosine")
		if absf(point.y) < 0.45:
			check_between(tangent.dot(Vector3.UP.cross(normal).normalized()), 0.99, 1.001, "a tangent's cosine")
			check_equal(tangents[4 * vertex + 3], side, "a tangent's side")


## With a bundle of its own, of which no other test has decoded anything.
func _add_afresh(bundle: String, x: float) -> Destructible3D:
	return add_bundle(RubbleBundle.load_from_file("res://tests/%s.rubble" % bundle), Vector3(x, 0, 0))
