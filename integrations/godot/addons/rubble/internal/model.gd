# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## What all instances of a bundle share: its tables, and its materials and meshes, which are made on demand.

const Job := preload("job.gd")
const Materials := preload("materials.gd")
const Surfaces := preload("surfaces.gd")

## A vertex names its bone in 16 bits. There is one for each chunk, and one for what stands.
const MOST_CHUNKS := 65535

var tables := RubbleTables.new()
## Where model space lies in the source model.
var origin: Vector3
var bounds: AABB
var chunk_count: int
var has_lightmap_uvs: bool
## The material of each surface of the whole mesh.
var whole_materials: PackedInt32Array

## What the rest of a packed bundle takes once it is decoded, or -1 until that is known.
var rest_bytes := -1

var _external_textures: Dictionary[String, Texture2D]
var _materials: Array[BaseMaterial3D]

var _whole_mesh: ArrayMesh
## Those that will replace the whole mesh's first ones.
var _finer: Surfaces
var _refining: Job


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
	origin = model.origin
	bounds.position = origin + model.low
	bounds.end = origin + model.high
	return ""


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
		_refining = Job.new(_finer.prepare_fully, _on_refined, false)
	return _whole_mesh


func _list_intact() -> Surfaces:
	var surfaces := Surfaces.new()
	tables.list_intact(surfaces.faces.get_instance_id())
	return surfaces


func _on_refined() -> void:
	_refining = null
	_finer.fill(_whole_mesh, _materials)
	_finer = null
