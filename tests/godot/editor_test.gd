@tool
extends "suite.gd"
## Runs inside the editor. RUBBLE names the program.

const BakeDialog := preload("res://addons/rubble/editor/bake_dialog.gd")

## A name that a shell would change.
const MODEL := "res://tests/café $HOME `wall`.obj"
## A box whose name earns a warning.
const MODEL_TEXT := """o Wall_m050
v 0 0 0\nv 2 0 0\nv 0 2 0\nv 2 2 0\nv 0 0 1\nv 2 0 1\nv 0 2 1\nv 2 2 1
f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6
"""


func test_a_model_becomes_a_destructible_that_follows_its_bakes() -> void:
	var files := EditorInterface.get_resource_filesystem()
	while files.is_scanning() or _dialog() == null:
		await get_tree().process_frame
	var level := Node3D.new()
	EditorInterface.add_root_node(level)
	write_file(MODEL, MODEL_TEXT.to_utf8_buffer())
	var dialog := _dialog()
	dialog.model.text = MODEL
	dialog.preset.select(1)

	EditorInterface.get_editor_settings().set_setting("rubble/program", "no-such-rubble")
	await dialog.bake()
	check("was not found" in dialog.messages.text and "PATH" in dialog.messages.text, "it says how to get the program")

	EditorInterface.get_editor_settings().set_setting("rubble/program", OS.get_environment("RUBBLE"))
	dialog.model.text = "res://project.godot"
	await dialog.bake()
	check("project.godot" in dialog.messages.text, "it shows the program's error: " + dialog.messages.text)

	dialog.model.text = MODEL
	await dialog.bake()
	check("tag-lookalike" in dialog.messages.text, "it shows the warning: " + dialog.messages.text)
	var wall: Destructible3D = level.get_child(0)
	check_equal(wall.owner, level, "the node's owner")
	check_between(look_of(wall).get_aabb().size.y, 1.99, 2.01, "its height in the viewport")

	dialog.model_scale.value = 2.0
	await dialog.bake()
	check_equal(level.get_child_count(), 1, "the number of nodes after a second bake")
	check_between(look_of(wall).get_aabb().size.y, 3.99, 4.01, "its height after it")

	# The editor tells a change by the file's time, in seconds.
	OS.delay_msec(1100)
	DirAccess.copy_absolute("res://tests/wall.rubble", wall.bundle.resource_path)
	files.scan_sources()
	for frame in 600:
		if look_of(wall).get_aabb().size.y < 3.5:
			break
		await get_tree().process_frame
	check_between(look_of(wall).get_aabb().size.y, 2.99, 3.01, "its height after a bake outside the editor")
	DirAccess.remove_absolute(wall.bundle.resource_path)
	DirAccess.remove_absolute(MODEL)


func _dialog() -> BakeDialog:
	for child in EditorInterface.get_base_control().get_children():
		if child is BakeDialog:
			return child
	return null
