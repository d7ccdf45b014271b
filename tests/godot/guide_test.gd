@tool
extends "suite.gd"
## The scripts of the guides, as they are printed.


func test_the_first_script_shoots_and_bombs() -> void:
	var floor_body := StaticBody3D.new()
	_add_body(floor_body, WorldBoundaryShape3D.new(), self)
	var house := add("house")
	var camera: Camera3D = _scripts_of("godot")[0].new()
	add_child(camera)
	var standing := house.get_standing_count()
	var targets: Dictionary[MouseButton, Vector3] = {
		MOUSE_BUTTON_LEFT: Vector3(1.75, 1.5, 1.9), MOUSE_BUTTON_RIGHT: Vector3(-2.6, 0.8, 2)
	}
	for button in targets:
		camera.look_at_from_position(Vector3(0, 2, 8), targets[button])
		await wait(0.1)
		var click := InputEventMouseButton.new()
		click.button_index = button
		click.pressed = true
		click.position = get_viewport().get_visible_rect().get_center()
		get_viewport().push_input(click, true)
		check(house.get_standing_count() < standing, "button %d broke something" % button)
		standing = house.get_standing_count()


func test_the_dust_and_saving_scripts() -> void:
	var wall := add("wall")
	var dusty: Node3D = _scripts_of("godot")[1].new()
	var saving: Node = _scripts_of("godot")[2].new()
	var dust := PackedScene.new()
	var puff := Marker3D.new()
	dust.pack(puff)
	puff.free()
	dusty.set("dust", dust)
	for node: Node in [dusty, saving]:
		node.set("house", wall)
		add_child(node)
	wall.damage_chunk(wall.get_chunk_at(Vector3(2, 3, 0)), INF)
	await wait(0.03)
	check_equal(dusty.get_child_count(), 1, "the number of puffs")

	var standing := standing_chunks(wall)
	var folder := DirAccess.create_temp("saves")
	saving.call("save_to", folder.get_current_dir().path_join("wall.save"))
	wall.reset()
	check_equal(saving.call("load_from", folder.get_current_dir().path_join("wall.save")), OK, "the result")
	check_equal(standing_chunks(wall), standing, "what stands")


func test_the_navigation_script_bakes_at_the_start_and_after_each_change() -> void:
	var region: NavigationRegion3D = _scripts_of("godot-reference")[0].new()
	region.navigation_mesh = NavigationMesh.new()
	var bakes: Array[bool] = []
	region.bake_finished.connect(bakes.append.bind(true))
	var wall := add("wall")
	wall.reparent(region, false)
	add_child(region)
	for count: int in [1, 2]:
		var deadline := Time.get_ticks_msec() + 20000
		while bakes.size() < count and Time.get_ticks_msec() < deadline:
			await wait(0.1)
		check_equal(bakes.size(), count, "the number of bakes")
		if count == 1:
			add_ground()
			wall.damage_chunk(wall.get_chunk_at(Vector3(2, 3, 0)), INF)


func test_the_plain_glb_gets_a_hole_and_falls_when_cut_through() -> void:
	add_ground()
	var scene: PackedScene = load("res://tests/wall_broken.glb")
	var wall := scene.instantiate()
	wall.set_script(_scripts_of("godot-glb")[0])
	add_child(wall)
	var gun: RayCast3D = _scripts_of("godot-glb")[1].new()
	gun.target_position = Vector3(0, 0, -100)
	gun.position = Vector3(0, 1.5, 5)
	add_child(gun)
	await wait(0.1)
	gun.call("fire")
	await wait(0.1)
	var debris: RigidBody3D = wall.find_children("*", "RigidBody3D", true, false)[0]
	check_between(debris.linear_velocity.length(), 3.0, 7.0, "the speed of the debris")
	await wait(1.0)
	check(ray(gun.position, Vector3(0, 1.5, -1)).is_empty(), "the shot left a hole")

	for shot in 80:
		gun.position = Vector3(-1.975 + 0.05 * shot, 0.8, 5)
		gun.call("fire")
		await wait(0.03)
	await wait(11.0)
	check_equal(share_of_rays_through(Vector3(0, 2.4, 0), Vector2(2, 0.5)), 1.0, "the share through where its top was")


func _scripts_of(page: String) -> Array[GDScript]:
	var scripts: Array[GDScript] = []
	for block in FileAccess.get_file_as_string("res://engines/%s.md" % page).split("```gdscript\n").slice(1):
		var script := GDScript.new()
		script.source_code = block.get_slice("```", 0)
		script.reload()
		scripts.append(script)
	return scripts
