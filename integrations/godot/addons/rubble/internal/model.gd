# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## What all instances of a bundle share: its tables, and its materials and meshes, which are made on demand.

const Materials := preload("materials.gd")
const StillMesh := preload("still_mesh.gd")

## A vertex names its bone in 16 bits, and there is a bone for each chunk and one for what stands.
const MOST_CHUNKS := 65535


## For each material, all that it can draw, in the form in which an ArrayMesh stores a surface.
class SkinnedSurfaces:
	var by_material: Dictionary[int, Dictionary]


var tables := RubbleTables.new()
## Where model space lies in the source model.
var origin: Vector3
var bounds: AABB
var chunk_count: int
## The material of each surface of the whole mesh.
var whole_materials: PackedInt32Array

var _external_textures: Dictionary[String, Texture2D]
var _materials: Array[BaseMaterial3D]

var _whole_mesh: ArrayMesh
## By stretch. The first are kept when no instance has them.
var _skinned: Dictionary[Vector3, WeakRef]
var _first_skinned: SkinnedSurfaces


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
	origin = model.origin
	bounds.position = origin + model.low
	bounds.end = origin + model.high
	return ""


func get_materials() -> Array[BaseMaterial3D]:
	if _materials.is_empty():
		_materials = Materials.convert(tables, _external_textures)
	return _materials


func get_whole_mesh() -> ArrayMesh:
	if not _whole_mesh:
		whole_materials = limit_materials(tables.list_whole_faces())
		var still := StillMesh.new(tables, whole_materials, Transform3D(), 0.0)
		still.prepare()
		_whole_mesh = still.finish(get_materials())
	return _whole_mesh


func limit_materials(used: PackedInt32Array) -> PackedInt32Array:
	if used.size() > RenderingServer.MAX_MESH_SURFACES:
		push_error("Godot draws only %d of a model's %d materials." % [RenderingServer.MAX_MESH_SURFACES, used.size()])
		used.resize(RenderingServer.MAX_MESH_SURFACES)
	return used


## Of the faces that have just been listed. Only the indices are new: the vertices were packed beforehand.
func make_skinned_mesh(skinned: SkinnedSurfaces, used: PackedInt32Array) -> ArrayMesh:
	var surfaces := []
	for material in used:
		var surface := skinned.by_material[material].duplicate()
		var all_indices: PackedByteArray = surface.index_data
		var index_bytes: int = all_indices.size() / surface.index_count
		var indices := tables.get_index_buffer(material, index_bytes)
		surface.index_data = indices
		@warning_ignore("integer_division")
		surface.index_count = indices.size() / index_bytes
		surfaces.append(surface)
	var mesh := ArrayMesh.new()
	mesh.set("_surfaces", surfaces)
	return mesh


## Makes the vertices for the first instance now, so that no hit has to wait for them.
func prepare_for_play(stretch: Vector3) -> void:
	if not _first_skinned:
		_first_skinned = get_skinned_surfaces(stretch)


func get_skinned_surfaces(stretch: Vector3) -> SkinnedSurfaces:
	var skinned: SkinnedSurfaces = _skinned[stretch].get_ref() if _skinned.has(stretch) else null
	if skinned:
		return skinned
	skinned = SkinnedSurfaces.new()
	_skinned[stretch] = weakref(skinned)
	for material in get_materials().size():
		var arrays := tables.get_skinned_arrays(material, stretch)
		if not arrays.is_empty():
			var mesh := ArrayMesh.new()
			mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
			mesh.surface_set_material(0, _materials[material])
			skinned.by_material[material] = mesh.get("_surfaces")[0]
	return skinned
