extends "measuring.gd"
## A level with one of each model of a folder, unbaked and baked. scripts/godot-bench --level runs it, with the sizes of
## three .pck files as its arguments.
##
## Each measurement is a process of its own, since memory is seldom given back. It has compiled the add-on's scripts.

const ROUNDS := 7
const MODEL_EXTENSIONS: PackedStringArray = ["glb", "gltf", "fbx", "obj", "dae", "rubble"]
const SPACING := 30.0
const COLUMNS := 6
const STEPS_OF_LOADING := 2
const STEPS_OF_A_HIT := 30
const GRENADE_FORCE := 60000.0
const GRENADE_RADIUS := 2.5
const READY_SETTING := "rubble/memory/ready_megabytes"


func _run() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments[0].is_valid_int():
		_report(arguments[0].to_float(), arguments[1].to_float(), arguments[2].to_float())
	else:
		if arguments.size() > 1:
			ProjectSettings.set_setting(READY_SETTING, arguments[1].to_int())
		print(JSON.stringify(await _measure(arguments[0])))
	quit()


func _report(source_bytes: float, unchipped_bytes: float, packed_bytes: float) -> void:
	var least: Dictionary[String, Dictionary] = {}
	for turn in ROUNDS:
		for words: String in ["source", "packed", "plain", "packed 0"]:
			var output: Array[String] = []
			var command := "--headless --no-header --fixed-fps 60 --script bench/level.gd -- " + words
			var project := PackedStringArray(["--path", ProjectSettings.globalize_path("res://")])
			OS.execute(OS.get_executable_path(), project + command.split(" "), output)
			var found: Dictionary = JSON.parse_string(output[0])
			for key: String in found:
				found[key] = min(found[key], least.get(words, found)[key])
			least[words] = found
	print("| %d models | Baked | Against | Ratio |" % least.source.models)
	_row("The .pck with --chips 0, kB, against the source's", unchipped_bytes / 1e3, source_bytes / 1e3)
	_row("The .pck, kB, against the source's", packed_bytes / 1e3, source_bytes / 1e3)
	_row("Loading on the main thread, ms, against the source's", least.packed.loading, least.source.loading)
	_row("Memory before any hit, MB, against the source's", least.packed.memory, least.source.memory)
	_row("The same with nothing decoded ahead", least["packed 0"].memory, least.source.memory)
	_row("The worst step of a first hit, ms, against a plain bundle's", least.packed.hit, least.plain.hit)
	_row("The same with nothing decoded ahead", least["packed 0"].hit, least.plain.hit)


func _row(title: String, ours: Variant, theirs: Variant) -> void:
	print("| %s | %.1f | %.1f | %.2f |" % [title, ours, theirs, ours / theirs])


## The camera is at the bulkiest model, which then takes a grenade.
func _measure(folder: String) -> Dictionary:
	var paths := _models_under("res://bench/" + folder)
	var camera := Camera3D.new()
	root.add_child(camera)
	add_ground(root, 0.0)
	await physics_frame
	var memory := _resident_megabytes()
	var models: Array[Node3D] = []
	var add_all := func(step: int) -> void:
		for index in paths.size() if step == 0 else 0:
			models.append(_new_model(paths[index]))
			models[-1].position = Vector3(index % COLUMNS, 0, floorf(float(index) / COLUMNS)) * SPACING
			root.add_child(models[-1])
	var loading := await time_steps(STEPS_OF_LOADING, add_all)
	var found := {models = paths.size(), loading = loading[0] + loading[1], hit = 0.0}
	models.sort_custom(func(a: Node3D, b: Node3D) -> bool: return _bulk_of(a) > _bulk_of(b))
	var house := models[0] as Destructible3D
	if house:
		camera.position = house.position + Vector3(0, 1.7, SPACING / 2.0)
		await wait_until_ready(house)
	found.memory = _resident_megabytes() - memory
	if house:
		var middle := house.to_global(house.bundle.get_aabb().get_center()) * Vector3(1, 0, 1) + Vector3.UP * 1.5
		var line := PhysicsRayQueryParameters3D.create(camera.position, middle)
		var face: Vector3 = root.world_3d.direct_space_state.intersect_ray(line).position
		var throw := func(step: int) -> void:
			if step == 0:
				house.explode(face + Vector3.BACK * 0.2, GRENADE_FORCE, GRENADE_RADIUS)
		found.hit = (await time_steps(STEPS_OF_A_HIT, throw)).max()
	return found


func _new_model(path: String) -> Node3D:
	var resource := load(path)
	if resource is RubbleBundle:
		var destructible := Destructible3D.new()
		destructible.bundle = resource
		return destructible
	var model := Node3D.new()
	if resource is Mesh:
		var part := MeshInstance3D.new()
		part.mesh = resource
		model.add_child(part)
	else:
		model.add_child((resource as PackedScene).instantiate())
	for part: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		part.create_trimesh_collision()
	return model


func _bulk_of(model: Node3D) -> float:
	return (model as Destructible3D).bundle.get_aabb().get_volume() if model is Destructible3D else 0.0


func _models_under(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.get_extension().to_lower() in MODEL_EXTENSIONS:
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		paths.append_array(_models_under(folder.path_join(child)))
	return paths


## Godot's own count leaves out what the extension allocates.
func _resident_megabytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	var line := status.get_line()
	while not line.begins_with("VmRSS"):
		line = status.get_line()
	return line.to_int() * 1024 / 1e6
