@tool
extends "suite.gd"
## Bundles as resources.


func test_materials_are_those_of_the_source() -> void:
	var state := GLTFState.new()
	GLTFDocument.new().append_from_file("res://tests/house.glb", state)
	var expected: Dictionary[String, BaseMaterial3D] = {}
	for material: BaseMaterial3D in state.get_materials():
		expected[material.resource_name] = material
	var materials := add("house").bundle.get_materials()
	check_equal(materials.size(), expected.size(), "the number of materials")
	for material in materials:
		for property: String in ["albedo_color", "roughness", "metallic", "transparency", "cull_mode"]:
			check_equal(material.get(property), expected[material.resource_name].get(property), property)


func test_bundles_share_an_image_that_both_embed() -> void:
	var textures: Array[Texture2D] = []
	for destructible: Destructible3D in [add("textured_wall"), add("textured_small_wall")]:
		for material: BaseMaterial3D in destructible.bundle.get_materials():
			if material.albedo_texture:
				textures.append(material.albedo_texture)
	check(textures.size() == 2 and textures[0] == textures[1], "there is one texture: %s" % [textures])
	check(textures[0].get_width() > 1, "it is the real image")


func test_a_specular_glossiness_material_has_its_real_images() -> void:
	expected_errors = ["uses a specular and glossiness workflow"]
	var folder := DirAccess.create_temp("glossy")
	var path := folder.get_current_dir().path_join("glossy.gltf")
	var scene := MeshInstance3D.new()
	scene.mesh = box_mesh(Vector3.ONE, Vector3.ZERO, "stone")
	var state := GLTFState.new()
	GLTFDocument.new().append_from_scene(scene, state)
	GLTFDocument.new().write_to_filesystem(state, path)
	scene.free()
	var image := Image.create_empty(8, 8, false, Image.FORMAT_RGBA8)
	image.fill(Color.RED)
	image.save_png(folder.get_current_dir().path_join("red.png"))
	image.fill(Color(0, 0, 0, 0.5))
	image.save_png(folder.get_current_dir().path_join("gloss.png"))
	var model: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
	var glossy := {diffuseTexture = {index = 0}, specularGlossinessTexture = {index = 1}}
	model.images = [{uri = "red.png"}, {uri = "gloss.png"}]
	model.textures = [{source = 0}, {source = 1}]
	model.materials = [{name = "stone", extensions = {KHR_materials_pbrSpecularGlossiness = glossy}}]
	write_file(path, RegEx.create_from_string(r"\.0\b").sub(JSON.stringify(model), "", true).to_utf8_buffer())
	var material: BaseMaterial3D = bake(path, ["--chunks", "4"]).get_materials()[0]
	check_equal(material.albedo_texture.get_size(), Vector2(8, 8), "the size of its albedo")
	var albedo := material.albedo_texture.get_image().get_pixel(4, 4)
	check(albedo.r > 0.9 and albedo.g < 0.1, "it is red: %s" % albedo)


func test_whole_instances_share_a_mesh_of_the_source_s_triangles() -> void:
	var mesh := look_of(add("wall")).mesh
	check_equal(look_of(add("wall")).mesh, mesh, "the second one's mesh")
	check_equal(mesh.get_faces().size(), 36, "the number of corners")
	var error := mesh.get_aabb().position.distance_to(Vector3(-2, 0, -0.15))
	error += mesh.get_aabb().end.distance_to(Vector3(2, 3, 0.15))
	check_between(error, 0.0, 2e-4, "how far its bounds are from the wall's, on the grid of a packed bundle")
	var corners := mesh.get_faces()
	var facing := Plane(corners[0], corners[1], corners[2])
	check(not facing.is_point_over(Vector3(0, 1.5, 0)), "its faces look outwards")


func test_a_bundle_of_the_first_format_plays() -> void:
	add_ground()
	var house := Destructible3D.new()
	house.bundle = load("res://v1/building.rubble")
	add_child(house)
	var whole := house.get_standing_count()
	undermine(house)
	await wait(3.0)
	check(house.get_standing_count() < whole / 2.0, "it fell")


func test_a_bad_file_gives_an_error_that_names_the_cause() -> void:
	var good := FileAccess.get_file_as_bytes("res://tests/wall.rubble")
	var flipped := good.duplicate()
	flipped[-100] ^= 1
	var newer := good.duplicate()
	newer[16] = 200
	var cases: Dictionary[String, PackedByteArray] = {
		"not a Rubble bundle": "version https://git-lfs".to_utf8_buffer(),
		"cut short": good.slice(0, 5000),
		"checksum": flipped,
		"newer format": newer,
		"Cannot load": PackedByteArray(),
	}
	var folder := DirAccess.create_temp("bad_bundles")
	var path := folder.get_current_dir().path_join("bad.rubble")
	for cause in cases:
		write_file(path, cases[cause])
		expected_errors.append(cause)
		check_equal(RubbleBundle.load_from_file(path), null, "what loads")
	expected_errors.append("not found")
	check_equal(RubbleBundle.load_from_file("user://missing.rubble"), null, "what loads from no file")


func test_a_node_with_no_usable_bundle_does_nothing() -> void:
	var destructible := Destructible3D.new()
	add_child(destructible)
	for bundle: RubbleBundle in [null, RubbleBundle.new()]:
		destructible.bundle = bundle
		destructible.shoot(Vector3.ZERO, Vector3.ONE, 1.0)
		destructible.explode(Vector3.ZERO, 1.0, 1.0)
		destructible.reset()
		check_equal(destructible.get_standing_count(), 0, "the standing count")
		check_equal(destructible._get_configuration_warnings().size(), 1, "the number of warnings")


func test_an_unusable_number_gives_an_error() -> void:
	expected_errors = ["explode", "shoot", "damage_chunk"]
	var wall := add("wall")
	wall.explode(Vector3(NAN, 0, 0), GRENADE_FORCE, 1.0)
	wall.shoot(Vector3.UP, Vector3.ONE, -1.0)
	wall.damage_chunk(100000, 1.0)
	check_equal(wall.get_standing_count(), wall.bundle.get_chunk_count(), "the standing count")
