# SPDX-License-Identifier: MIT
@tool
extends EditorImportPlugin
## Makes a [RubbleBundle] of each [code].rubble[/code] file.

const Materials := preload("../internal/materials.gd")

const NAME := "rubble.bundle"
## The import option that names the model from which the editor bakes a bundle again. A file beside the bundle has no
## folder in its name, so that the two can be moved together.
const MODEL_OPTION := "bake_again_from"


## Empty for a bundle that the editor leaves alone.
static func get_model(bundle: String) -> String:
	var options := ConfigFile.new()
	options.load(bundle + ".import")
	var model: String = options.get_value("params", MODEL_OPTION, "")
	return model if model.is_empty() or model.is_absolute_path() else bundle.get_base_dir().path_join(model)


static func set_model(bundle: String, model: String) -> void:
	if get_model(bundle) == model:
		return
	var options := ConfigFile.new()
	options.load(bundle + ".import")
	options.set_value("remap", "importer", NAME)
	var is_beside := model.get_base_dir() == bundle.get_base_dir()
	options.set_value("params", MODEL_OPTION, model.get_file() if is_beside else model)
	options.save(bundle + ".import")


## For each image file of a bundle, what Godot would set on seeing it in 3D: compression in video memory, and mipmaps.
## The editor never draws a cut face, so Godot cannot find that out itself. With [param leaves_skin], an image of the
## source model gets only mipmaps until it is seen, as does one that Godot takes from a GLB.
static func list_texture_options(bundle: String, leaves_skin: bool) -> Dictionary[String, Dictionary]:
	var wanted: Dictionary[String, Dictionary] = {}
	var tables := RubbleTables.new()
	if not tables.open(FileAccess.get_file_as_bytes(bundle)).is_empty():
		return wanted
	var left: Dictionary[String, Dictionary] = {}
	for index: int in tables.get_model().materials:
		var material := tables.get_material(index)
		var text: String = material.gltf
		var slots := Materials.list_textures(JSON.parse_string(text))
		for slot in slots:
			var relative_path: String = tables.get_texture(slots[slot]).path
			var path := bundle.get_base_dir().path_join(relative_path).simplify_path()
			if path.get_extension() not in ["png", "jpg", "jpeg"] or ".." in path or not FileAccess.file_exists(path):
				continue
			wanted[path] = {"compress/mode": 2, "mipmaps/generate": true, "detect_3d/compress_to": 0}
			wanted[path]["compress/normal_map"] = 1 if slots[slot] == slots.get("normalTexture") else 0
			if leaves_skin and not material.is_interior:
				left[path] = {"mipmaps/generate": true}
	return wanted.merged(left, true)


func _get_importer_name() -> String:
	return NAME


func _get_visible_name() -> String:
	return "Rubble Bundle"


func _get_recognized_extensions() -> PackedStringArray:
	return ["rubble"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Resource"


## After the textures that a bundle may refer to.
func _get_import_order() -> int:
	return IMPORT_ORDER_SCENE


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset_index: int) -> Array[Dictionary]:
	return [{name = MODEL_OPTION, default_value = ""}]


func _import(
	source_file: String, save_path: String, _options: Dictionary, _variants: Array[String], _files: Array[String]
) -> Error:
	var bundle := RubbleBundle.load_from_file(source_file)
	if not bundle:
		return ERR_FILE_CORRUPT
	var wanted := list_texture_options(source_file, true)
	for path in wanted:
		var options := ConfigFile.new()
		if options.load(path + ".import") != OK or options.get_value("params", "detect_3d/compress_to", 0) == 0:
			continue
		var is_set := func(key: String) -> bool: return is_same(options.get_value("params", key, ""), wanted[path][key])
		if not wanted[path].keys().all(is_set):
			append_import_external_resource(path, wanted[path])
	return ResourceSaver.save(bundle, save_path + "." + _get_save_extension(), ResourceSaver.FLAG_COMPRESS)
