# SPDX-License-Identifier: MIT
@tool
extends EditorExportPlugin
## Sees that an exported game has all of the add-on that it needs, or else that the export fails.

const Sounds := preload("../effects/sounds.gd")

const ADDON := "res://addons/rubble"
const EXTENSION := ADDON + "/rubble.gdextension"
const RUNTIME_EXTENSIONS: PackedStringArray = ["gd", "gdshader", "gdshaderinc", "gdextension"]

var _temporary_settings: PackedStringArray


func _get_name() -> String:
	return "Rubble"


func _export_begin(features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_require_library(features)
	var preset := get_export_preset()
	if preset.get_export_filter() not in [preset.EXPORT_SELECTED_SCENES, preset.EXPORT_SELECTED_RESOURCES]:
		return
	var paths := _list_runtime_files(ADDON)
	var seen: Dictionary[String, bool] = {}
	for path in preset.get_files_to_export():
		paths.append_array(_list_sounds(path, seen))
	# Godot does not follow a script's preloads, and a plugin cannot add to its list of resources. But it takes every
	# autoload, so these are autoloads until it has made that list.
	for path in paths:
		_temporary_settings.append("autoload/_rubble_export_%d" % _temporary_settings.size())
		ProjectSettings.set_setting(_temporary_settings[-1], path)


func _export_file(_path: String, _type: String, _features: PackedStringArray) -> void:
	_export_end()


func _export_end() -> void:
	for setting in _temporary_settings:
		ProjectSettings.set_setting(setting, null)
	_temporary_settings.clear()


## Godot itself only warns, and makes a game in which nothing can load.
func _require_library(features: PackedStringArray) -> void:
	var extension := ConfigFile.new()
	extension.load(EXTENSION)
	var present := PackedStringArray()
	for key in extension.get_section_keys("libraries"):
		var library: String = extension.get_value("libraries", key)
		if not FileAccess.file_exists(library if library.is_absolute_path() else ADDON.path_join(library)):
			continue
		if Array(key.split(".")).all(func(tag: String) -> bool: return tag in features):
			return
		present.append(key.trim_suffix(".single"))
	var platform := get_export_platform()
	var message := "The add-on has no library for this %s export, so the game would not run. It has them for: %s."
	message += " Build one from Rubble's source, as its guide to Godot says, and put it in %s/bin." % ADDON
	message %= [platform.get_os_name(), ", ".join(present) if present else "none"]
	platform.add_message(platform.EXPORT_MESSAGE_ERROR, "Rubble", message)
	# A message alone leaves the export a success, and a library that cannot be copied does not.
	add_shared_object(ADDON + "/bin/no-library-for-this-platform", [], "")


static func _list_runtime_files(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in RUNTIME_EXTENSIONS:
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if child != "editor":
			paths.append_array(_list_runtime_files(folder.path_join(child)))
	return paths


## The files in the sound folders that a scene names, or a scene that it uses.
static func _list_sounds(path: String, seen: Dictionary[String, bool]) -> PackedStringArray:
	var sounds := PackedStringArray()
	if seen.has(path) or path.get_extension() not in ["tscn", "scn"]:
		return sounds
	seen[path] = true
	for dependency in ResourceLoader.get_dependencies(path):
		sounds.append_array(_list_sounds(dependency.get_slice("::", 2) if "::" in dependency else dependency, seen))
	var scene := load(path) as PackedScene
	var state := scene.get_state() if scene else null
	for node in state.get_node_count() if state else 0:
		for property in state.get_node_property_count(node):
			if state.get_node_property_name(node, property) == &"sound_folder":
				var folder := str(state.get_node_property_value(node, property))
				sounds.append_array(Sounds.files_in(folder) if folder.begins_with("res://") else PackedStringArray())
	return sounds
