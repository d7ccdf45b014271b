# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## The surfaces of a mesh in the making. List [member faces] on the main thread, prepare on any, and then fill a mesh.

const MOST := RenderingServer.MAX_MESH_SURFACES
## In degrees, as in Godot's importer.
const NORMAL_MERGE_ANGLE := 20.0

var faces := RubbleFaces.new()
## The material of each surface.
var materials: PackedInt32Array
## Set it to have a thread give up.
var is_abandoned := false

var _packed: Array[Dictionary]
var _packed_shadows: Array[Dictionary]


func prepare() -> void:
	_make()
	for surface in materials.size():
		_packed.append(faces.pack(surface))


## For a mesh that will not move, to be as cheap to draw as an imported one: with levels of detail, and a shadow mesh.
func prepare_fully() -> void:
	_make()
	for surface in materials.size():
		if is_abandoned:
			return
		var simplifier := ImporterMesh.new()
		simplifier.add_surface(Mesh.PRIMITIVE_TRIANGLES, faces.get_arrays(surface))
		simplifier.generate_lods(NORMAL_MERGE_ANGLE, 0.0, [])
		for level in simplifier.get_surface_lod_count(0):
			var corners := simplifier.get_surface_lod_indices(0, level)
			faces.add_level(surface, simplifier.get_surface_lod_size(0, level), corners)
		_packed.append(faces.pack(surface))
		_packed_shadows.append(faces.pack_shadow(surface))


func fill(mesh: ArrayMesh, all_materials: Array[BaseMaterial3D]) -> ArrayMesh:
	for surface in _packed.size():
		_packed[surface].material = all_materials[materials[surface]]
	mesh.set(&"_surfaces", _packed)
	if not _packed_shadows.is_empty():
		var shadow := ArrayMesh.new()
		shadow.set(&"_surfaces", _packed_shadows)
		mesh.shadow_mesh = shadow
	return mesh


func _make() -> void:
	materials = faces.make_surfaces()
	if materials.size() > MOST:
		push_error("Godot draws only %d of a model's %d materials." % [MOST, materials.size()])
		materials.resize(MOST)
