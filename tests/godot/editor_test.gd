@tool
extends "suite.gd"
## Runs inside the editor. RUBBLE names the program.

const BakeDialog := preload("res://addons/rubble/editor/bake_dialog.gd")
const ModelSettings := preload("res://addons/rubble/editor/model_settings.gd")
const Plugin := preload("res://addons/rubble/editor/plugin.gd")

const FOLDER := "res://edited/"
## A name that a shell would change.
const MODEL := FOLDER + "café $HOME `wall`.obj"
## A box of 2 by HEIGHT by 1 m, whose name earns a warning.
const MODEL_TEXT := """o Wall_m050
v 0 0 0\nv 2 0 0\nv 0 HEIGHT 0\nv 2 HEIGHT 0\nv 0 0 1\nv 2 0 1\nv 0 HEIGHT 1\nv 2 HEIGHT 1
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
f 1/1 3/2 4/3 2/4\nf 5/1 6/2 8/3 7/4\nf 1/1 2/2 6/3 5/4\nf 3/1 7/2 8/3 4/4\nf 1/1 5/2 7/3 3/4\nf 2/1 4/2 8/3 6/4
"""

var _plugin: Plugin
var _dialog: BakeDialog
var _level: Node


func test_the_dialog_says_why_it_cannot_bake_and_leaves_nothing_behind() -> void:
	await _start()
	_write_model(MODEL, 2.0)
	EditorInterface.get_editor_settings().set_setting("rubble/program", "no-such-rubble")
	await _bake([MODEL])
	check("was not found" in _dialog.messages.text and "PATH" in _dialog.messages.text, "it says how to get one")
	check(not FileAccess.file_exists(MODEL + ".rubble.json"), "it leaves no settings")

	EditorInterface.get_editor_settings().set_setting("rubble/program", OS.get_environment("RUBBLE"))
	for text: String in ['{"bulet": true}', '{"chunks": 3']:
		write_file(MODEL + ".rubble.json", text.to_utf8_buffer())
		await _bake([MODEL])
		check(".rubble.json" in _dialog.messages.text, "it names the file: " + _dialog.messages.text)
		check_equal(FileAccess.get_file_as_string(MODEL + ".rubble.json"), text, "the settings")
	await _finish()


func test_a_model_becomes_a_destructible_that_follows_its_model_and_settings() -> void:
	await _start()
	_write_model(MODEL, 2.0)
	await _bake([MODEL], {preset = "wall", surface = "wood", chunks = 30, chips = 0})
	for words: String in ["2 m wide, 2 m high and 1 m deep", "2400 kg of wood, in 30 chunks.", "tag-lookalike"]:
		check(words in _dialog.messages.text, "it says %s: %s" % [words, _dialog.messages.text])
	var wall: Destructible3D = _level.get_child(0)
	check_equal(wall.owner, _level, "the node's owner")

	_dialog.set_models([MODEL])
	check_equal(_dialog.choices.surface.get_value(), "wood", "the surface when the dialog is opened again")
	_dialog.sizing.select(BakeDialog.Sizing.HEIGHT)
	_dialog.amount.value = 5.0
	await _dialog.bake()
	check_equal(_level.get_child_count(), 1, "the number of nodes after a second bake")
	await _check_height(wall, 5.0, "after it")
	var settings: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(MODEL + ".rubble.json"))
	check_equal([settings.scale, settings.preset, settings.chunks], [2.5, "wall", 30.0], "what is kept")

	expected_errors = ["tag-lookalike", "tag-lookalike"]
	write_file(MODEL + ".rubble.json", '{"scale": 3, "chunks": 10}'.to_utf8_buffer())
	_plugin.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	await _check_height(wall, 6.0, "after its settings were edited")
	DirAccess.rename_absolute(MODEL, FOLDER + "renamed.obj")
	EditorInterface.get_file_system_dock().files_moved.emit(MODEL, FOLDER + "renamed.obj")
	_write_model(FOLDER + "renamed.obj", 0.5)
	_plugin.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	await _check_height(wall, 1.5, "after its model was renamed and edited")

	# The editor tells a change by the file's time, in seconds.
	OS.delay_msec(1100)
	DirAccess.copy_absolute("res://tests/wall.rubble", wall.bundle.resource_path)
	EditorInterface.get_resource_filesystem().scan_sources()
	await _check_height(wall, 3.0, "after a bake outside the editor")
	await _finish()


func test_a_folder_is_baked_at_once_and_shares_compressed_textures() -> void:
	await _start()
	_write_paint(Color.BROWN)
	_write_model(FOLDER + "low.obj", 1.0, "mtllib kit.mtl\nusemtl Paint\n")
	_write_model(FOLDER + "high.obj", 3.0, "mtllib kit.mtl\nusemtl Paint\n")
	write_file(FOLDER + "low.stl", "solid".to_utf8_buffer())
	await _bake(BakeDialog.find_models([FOLDER]), {preset = "wall", chunks = 30})
	check("Baked 2 of 3" in _dialog.messages.text, "it goes on past a failure: " + _dialog.messages.text)
	check("chunks and" in _dialog.messages.text, "a wall has chips")
	check("low.rubble is the bundle of" in _dialog.messages.text, "no bundle replaces another")

	var bundles := [load(FOLDER + "low.rubble"), load(FOLDER + "high.rubble")]
	var textures := bundles.map(_paint_of)
	var paint: Texture2D = textures[0]
	check(paint is CompressedTexture2D and is_same(paint, textures[1]), "they share one imported texture")
	check(paint.get_image().is_compressed() and paint.get_image().has_mipmaps(), "it is compressed, with mipmaps")
	check(paint.resource_path.begins_with(FOLDER + "textures/"), "it is among the shared textures")
	_plugin.add_to_scene(bundles)
	var places := _level.get_children().map(func(node: Node3D) -> float: return node.position.x)
	check_equal(places, [0.0, 2.5], "their places")
	await _finish()


func test_the_shared_textures_of_a_bake_outside_the_editor_are_compressed_too() -> void:
	await _start()
	_write_model(FOLDER + "plain.obj", 1.0)
	await _bake_outside("plain")
	var files := Array(DirAccess.get_files_at(FOLDER + "textures"))
	var images := files.filter(func(file: String) -> bool: return not file.ends_with(".import"))
	check(not images.is_empty(), "its cut faces have textures")
	for file: String in images:
		var image := (load(FOLDER + "textures/" + file) as Texture2D).get_image()
		check(image.is_compressed() and image.has_mipmaps(), file + " is compressed, with mipmaps")
	await _finish()


## Compressed, a kit's atlas takes twenty times the room in a .pck that was exported with no editor open.
func test_a_models_own_image_is_left_for_godot_to_compress_when_it_sees_it() -> void:
	await _start()
	_write_paint(Color.TEAL)
	_write_model(FOLDER + "painted.obj", 1.0, "mtllib kit.mtl\nusemtl Paint\n")
	await _bake_outside("painted")
	var bundle: RubbleBundle = load(FOLDER + "painted.rubble")
	var paint := _paint_of(bundle)
	check(paint.get_image().has_mipmaps() and not paint.get_image().is_compressed(), "it is lossless, with mipmaps")
	var options := ConfigFile.new()
	options.load(paint.resource_path + ".import")
	check_equal(options.get_value("params", "detect_3d/compress_to"), 1, "Detect 3D")
	var inside := (bundle.get_materials()[1] as BaseMaterial3D).albedo_texture
	check(inside.get_image().is_compressed(), "that of the cut faces is compressed")
	await _finish()


func test_the_viewport_shows_chunks_anchors_joins_and_what_nothing_holds() -> void:
	await _start()
	var lower := add("wall", Vector3.ZERO, _level)
	var upper := add("wall", Vector3(0, 3, 0), _level)
	var floating := add("wall", Vector3(9, 1, 0), _level)
	var prop := add("prop", Vector3(-9, 1, 0), _level)
	var gizmos := _plugin.gizmos
	var is_marked := func(piece: Destructible3D) -> bool: return gizmos.list_lines(piece).has(gizmos._unheld_material)
	gizmos.survey_scene()
	check_equal([lower, upper, floating, prop].map(is_marked), [false, false, true, false], "the marks with no ground")
	var ground := add_ground(_level, Vector3(4, 1, 4), Vector3(9, 1, 0))
	gizmos.survey_scene()
	check_equal([lower, upper, floating, prop].map(is_marked), [true, true, false, false], "the marks over a gap")

	ground.position = Vector3(0, -0.5, 0)
	EditorInterface.get_selection().add_node(lower)
	_plugin.get_undo_redo().history_changed.emit()
	await _until(is_marked.bind(floating))
	check_equal([lower, upper, floating].map(is_marked), [false, false, true], "the marks after an edit")
	var lines := gizmos.list_lines(lower)
	var heights := func(material: Material) -> Array:
		var metres := Array(lines[material]).map(func(end: Vector3) -> int: return roundi(end.y))
		return [metres.min(), metres.max()]
	check_equal(heights.call(gizmos._anchor_material), [0, 0], "the heights of the anchors, in whole metres")
	check_equal(heights.call(gizmos._join_material), [3, 3], "those of the joins")
	check_equal(heights.call(gizmos._chunk_material), [0, 3], "those of the chunks' outlines")
	check(gizmos.list_lines(upper).is_empty(), "a piece that is not selected shows nothing")
	await _finish()


func test_settings_keep_their_comments_and_other_keys() -> void:
	var folder := DirAccess.create_temp("settings")
	var model := folder.get_current_dir().path_join("a.glb")
	var rest := '  /* "scale": 9, } */ "parts": [{"match": "a//b\\"}", "chunks": 4}]'
	var before := '// é\n{\n  "chunks": 7, // few\n%s,\n  "scale": 2\n}\n' % rest
	for bytes: PackedByteArray in [before.to_utf8_buffer(), PackedByteArray([0xff, 0xfe]) + before.to_utf16_buffer()]:
		write_file(model + ".rubble.json", bytes)
		var settings := ModelSettings.new(model)
		check_equal(settings.get_value("scale"), 2.0, "the scale")
		settings.set_value("chunks", 30.0)
		settings.set_value("scale", null)
		settings.set_value("preset", "wall")
		check_equal(settings.save(), "", "the problem")
		var after := '// é\n{\n  "preset": "wall",\n  "chunks": 30, // few\n%s\n}\n' % rest
		check_equal(FileAccess.get_file_as_string(settings.path), after, "the file")


func _start() -> void:
	var files := EditorInterface.get_resource_filesystem()
	while files.is_scanning() or not _plugin:
		await get_tree().process_frame
		for node in get_tree().root.find_children("*", "EditorPlugin", true, false):
			_plugin = node if node is Plugin else _plugin
	_dialog = _plugin.dialog
	EditorInterface.get_editor_settings().set_setting("rubble/program", OS.get_environment("RUBBLE"))
	if not EditorInterface.get_edited_scene_root():
		EditorInterface.add_root_node(Node3D.new())
	_level = EditorInterface.get_edited_scene_root()
	DirAccess.make_dir_absolute(FOLDER)


func _finish() -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.edit_node(_level)
	_plugin.get_undo_redo().clear_history()
	for child in _level.get_children():
		child.free()
	_remove(FOLDER)
	await get_tree().process_frame


func _remove(folder: String) -> void:
	var directory := DirAccess.open(folder)
	directory.include_hidden = true
	for child in directory.get_directories():
		_remove(folder.path_join(child))
	for file in directory.get_files():
		directory.remove(file)
	DirAccess.remove_absolute(folder)


func _write_model(path: String, height: float, heading := "") -> void:
	write_file(path, (heading + MODEL_TEXT.replace("HEIGHT", str(height))).to_utf8_buffer())


func _bake(models: PackedStringArray, values := {}) -> void:
	_dialog.set_models(models)
	for key: String in values:
		_dialog.choices[key].set_value(values[key])
	await _dialog.bake()


func _write_paint(colour: Color) -> void:
	var image := Image.create_empty(16, 16, false, Image.FORMAT_RGB8)
	image.fill(colour)
	image.save_png(FOLDER + "paint.png")
	write_file(FOLDER + "kit.mtl", "newmtl Paint\nmap_Kd paint.png\n".to_utf8_buffer())


## Bakes an OBJ of the folder on the command line, and waits for its import.
func _bake_outside(model: String) -> void:
	var path := ProjectSettings.globalize_path(FOLDER) + model + ".obj"
	var options := "--chunks 4 --interior textured --surface stone --textures shared".split(" ")
	OS.execute(OS.get_environment("RUBBLE"), PackedStringArray(["bake", path]) + options)
	EditorInterface.get_resource_filesystem().scan()
	await _until(func() -> bool: return FileAccess.file_exists(FOLDER + model + ".rubble.import"))
	await _plugin._baker._wait_for_editor()


func _paint_of(bundle: RubbleBundle) -> Texture2D:
	return (bundle.get_materials()[0] as BaseMaterial3D).albedo_texture


func _until(holds: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 30000
	while not holds.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame


func _check_height(wall: Destructible3D, height: float, when: String) -> void:
	await _until(func() -> bool: return absf(look_of(wall).get_aabb().size.y - height) < 0.01)
	await _until(func() -> bool: return not _plugin._baker.is_busy)
	check_between(look_of(wall).get_aabb().size.y, height - 0.01, height + 0.01, "its height in the viewport " + when)
