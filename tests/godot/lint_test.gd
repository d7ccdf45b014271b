@tool
extends "suite.gd"
## The project makes Godot's warnings errors, untyped code among them, so a script that compiles is clean.

const LONGEST_LINE := 120


func test_every_script_compiles_without_a_warning() -> void:
	for path in _scripts_under("res://"):
		var script: GDScript = load(path)
		check(script != null and script.can_instantiate(), path + " compiles")
		var lines := FileAccess.get_file_as_string(path).split("\n")
		for index in lines.size():
			check(lines[index].replace("\t", "    ").length() <= LONGEST_LINE, "%s:%d is short" % [path, index + 1])
		if path.begins_with("res://addons") or path.begins_with("res://demo"):
			check_equal(lines[0], "# SPDX-License-Identifier: MIT", "the first line of " + path)


func test_untyped_code_in_an_addon_would_not_compile() -> void:
	expected_errors = ["has no static type"]
	var script := GDScript.new()
	script.resource_path = "res://addons/rubble/untyped.gd"
	script.source_code = "var untyped = 1"
	check(script.reload() != OK, "it is refused")


func _scripts_under(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		paths.append_array(_scripts_under(folder.path_join(child)))
	return paths
