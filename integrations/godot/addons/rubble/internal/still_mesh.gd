# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## Makes a mesh that will not move as cheap to draw as an imported one: with levels of detail, and a shadow mesh.

## In degrees, as in Godot's importer.
const NORMAL_MERGE_ANGLE := 20.0

## The material of each surface.
var materials: PackedInt32Array

var _surfaces: Array[Array]
var _levels: Array[Dictionary]
var _shadow_surfaces: Array[Array]
var _shadow_levels: Array[Dictionary]


## Takes the faces that have just been listed.
func _init(tables: RubbleTables, used: PackedInt32Array, from_world: Transform3D, grid: float) -> void:
	materials = used
	for material in used:
		_surfaces.append(tables.get_still_arrays(material, from_world, grid))


## The slow part, which any thread may do.
func prepare() -> void:
	var simplifier := ImporterMesh.new()
	for arrays in _surfaces:
		simplifier.add_surface(Mesh.PRIMITIVE_TRIANGLES, arrays)
	simplifier.generate_lods(NORMAL_MERGE_ANGLE, 0.0, [])
	for surface in _surfaces.size():
		_surfaces[surface] = simplifier.get_surface_arrays(surface)
		var levels: Dictionary[float, PackedInt32Array] = {}
		for level in simplifier.get_surface_lod_count(surface):
			levels[simplifier.get_surface_lod_size(surface, level)] = simplifier.get_surface_lod_indices(surface, level)
		_levels.append(levels)
		_add_shadow_surface(_surfaces[surface], levels)


func finish(all_materials: Array[BaseMaterial3D]) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	var shadow := ArrayMesh.new()
	for surface in _surfaces.size():
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, _surfaces[surface], [], _levels[surface])
		mesh.surface_set_material(surface, all_materials[materials[surface]])
		shadow.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, _shadow_surfaces[surface], [], _shadow_levels[surface])
	mesh.shadow_mesh = shadow
	return mesh


## The same triangles, with one vertex for each position.
func _add_shadow_surface(arrays: Array, levels: Dictionary[float, PackedInt32Array]) -> void:
	var positions: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	var distinct: Dictionary[Vector3, int] = {}
	var places := PackedInt32Array()
	for position in positions:
		var place: int = distinct.get_or_add(position, distinct.size())
		places.append(place)
	var shadow := []
	shadow.resize(Mesh.ARRAY_MAX)
	shadow[Mesh.ARRAY_VERTEX] = PackedVector3Array(distinct.keys())
	shadow[Mesh.ARRAY_INDEX] = _renumbered(indices, places)
	_shadow_surfaces.append(shadow)
	_shadow_levels.append({})
	for size in levels:
		_shadow_levels[-1][size] = _renumbered(levels[size], places)


static func _renumbered(indices: PackedInt32Array, places: PackedInt32Array) -> PackedInt32Array:
	var result := indices.duplicate()
	for at in result.size():
		result[at] = places[result[at]]
	return result
