# SPDX-License-Identifier: MIT
@tool
@icon("icon.svg")
class_name RubbleBundle
extends Resource
## A baked model: what [code]load("res://house.rubble")[/code] gives. Any number of [Destructible3D] nodes can share it.

const Model := preload("internal/model.gd")

## The textures that are not embedded, by their paths in the bundle. As resources, they go into an export with it.
@export_storage var external_textures: Dictionary[String, Texture2D]

## The contents of the file.
@export_storage var bytes: PackedByteArray:
	set(value):
		bytes = value
		_model = Model.new()
		problem = _model.open(bytes, external_textures)
		emit_changed()

## Why [member bytes] cannot be used, or empty if they can.
var problem := "it is empty"

var _model: Model


## Opens a file that the editor has not imported, such as one in [code]user://[/code]. Gives null after an error.
static func load_from_file(path: String) -> RubbleBundle:
	var bundle := RubbleBundle.new()
	bundle.bytes = FileAccess.get_file_as_bytes(path)
	if FileAccess.get_open_error() != OK:
		bundle.problem = error_string(FileAccess.get_open_error())
	if not bundle.problem.is_empty():
		push_error("Cannot load %s: %s." % [path, bundle.problem])
		return null
	bundle.external_textures.merge(Model.Materials.load_external_textures(bundle._model.tables, path.get_base_dir()))
	return bundle


func get_chunk_count() -> int:
	return _model.chunk_count if problem.is_empty() else 0


## The first call decodes the whole bundle.
func get_chip_count() -> int:
	return _model.tables.count_chips() if problem.is_empty() else 0


## In kilograms.
func get_mass() -> float:
	return _model.tables.get_model().mass if problem.is_empty() else 0.0


## The triangles of the whole model, as [method Mesh.get_faces] gives them.
func get_faces() -> PackedVector3Array:
	if not problem.is_empty():
		return PackedVector3Array()
	return Transform3D(Basis(), _model.origin) * _model.tables.get_faces(true)


## The bounds of the whole model.
func get_aabb() -> AABB:
	return _model.bounds if problem.is_empty() else AABB()


## Every material, with its name as [member Resource.resource_name]. Changing one changes every instance.
func get_materials() -> Array[Material]:
	var materials: Array[Material] = []
	if problem.is_empty():
		materials.assign(_model.get_materials())
	return materials


## The names that [signal Destructible3D.sound] can give.
func get_clip_names() -> PackedStringArray:
	var names := PackedStringArray()
	var count: int = _model.tables.get_model().sounds if problem.is_empty() else 0
	for index in count:
		for clip: String in _model.tables.get_sound(index).values():
			if not clip.is_empty() and clip not in names:
				names.append(clip)
	return names
