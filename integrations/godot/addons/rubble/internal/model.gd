# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## What all instances of a bundle share: its tables, and its materials and meshes, which are made on demand.

const Job := preload("job.gd")
const Materials := preload("materials.gd")
const Surfaces := preload("surfaces.gd")

## A vertex names its bone in 16 bits. There is one for each chunk, and one for what stands.
const MOST_CHUNKS := 65535


class Decoding:
	var tables: RubbleTables
	var has_worked: bool

	func run() -> void:
		has_worked = tables.decode_rest()


var tables := RubbleTables.new()
## Where model space lies in the source model.
var origin: Vector3
var bounds: AABB
var chunk_count: int
var has_lightmap_uvs: bool
## The material of each surface of the whole mesh.
var whole_materials: PackedInt32Array

## What the rest of a packed bundle takes once it is decoded.
var rest_bytes: int
## Whether the rest has been decoded, and not dropped since.
var has_rest := false

var _external_textures: Dictionary[String, Texture2D]
var _materials: Array[BaseMaterial3D]

var _whole_mesh: ArrayMesh
## Those that will replace the whole mesh's first ones.
var _finer: Surfaces
var _refining: Job
var _decoding: Job


## Returns why it failed, or the empty string.
func open(contents: PackedByteArray, external_textures: Dictionary[String, Texture2D]) -> String:
	var problem := tables.open(contents)
	if not problem.is_empty():
		return problem
	var model := tables.get_model()
	chunk_count = model.chunks
	if chunk_count > MOST_CHUNKS:
		return "it has %d chunks, and Godot can draw %d" % [chunk_count, MOST_CHUNKS]
	_external_textures = external_textures
	has_lightmap_uvs = model.has_lightmap_uvs
	rest_bytes = model.rest_bytes
	origin = model.origin
	bounds.position = origin + model.low
	bounds.end = origin + model.high
	return ""


## Starts on it on another thread, unless that is needless.
func decode_rest() -> void:
	if not has_rest and not _decoding:
		var decoding := Decoding.new()
		decoding.tables = tables
		_decoding = Job.new(decoding.run, _on_decoded.bind(decoding), Job.Lane.OWN_THREAD)


func drop_rest() -> void:
	tables.drop_rest()
	has_rest = tables.is_whole()


func get_materials() -> Array[BaseMaterial3D]:
	if _materials.is_empty():
		_materials = Materials.convert(tables, _external_textures)
	return _materials


## Its levels of detail and its shadow mesh follow from another thread.
func get_whole_mesh() -> ArrayMesh:
	if not _whole_mesh:
		var surfaces := _list_intact()
		surfaces.prepare()
		whole_materials = surfaces.materials
		_whole_mesh = surfaces.fill(ArrayMesh.new(), get_materials())
		_finer = _list_intact()
		_refining = Job.new(_finer.prepare_fully, _on_refined, Job.Lane.SLOW)
	return _whole_mesh


func _list_intact() -> Surfaces:
	var surfaces := Surfaces.new()
	tables.list_intact(surfaces.faces.get_instance_id())
	return surfaces


func _on_refined() -> void:
	_refining = null
	_finer.fill(_whole_mesh, _materials)
	_finer = null


func _on_decoded(decoding: Decoding) -> void:
	_decoding = null
	has_rest = true
	if not decoding.has_worked:
		push_error("Rubble: the chunks of a bundle cannot be decoded, so it is drawn unbroken. Bake it again.")
