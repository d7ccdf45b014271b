# SPDX-License-Identifier: MIT
@tool
extends EditorImportPlugin
## Makes a [RubbleBundle] of each [code].rubble[/code] file.


func _get_importer_name() -> String:
	return "rubble.bundle"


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
	return []


func _import(
	source_file: String, save_path: String, _options: Dictionary, _variants: Array[String], _files: Array[String]
) -> Error:
	var bundle := RubbleBundle.load_from_file(source_file)
	if not bundle:
		return ERR_FILE_CORRUPT
	return ResourceSaver.save(bundle, save_path + "." + _get_save_extension(), ResourceSaver.FLAG_COMPRESS)
