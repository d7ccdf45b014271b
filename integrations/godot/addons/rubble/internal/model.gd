# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## What all instances of a bundle share: its rows, materials, shapes and whole mesh. The last three are made on demand.

const Materials := preload("materials.gd")
const StillMesh := preload("still_mesh.gd")

## A vertex names its bone in 16 bits, and there is a bone for each chunk and one for what stands.
const MOST_CHUNKS := 65535


class Part:
	var name: String
	var centre: Vector3
	var first_chunk: int
	var chunk_count: int
	var collider: int
	var continuous: bool
	var faces: ConcavePolygonShape3D


class Chunk:
	var part: int
	var centre: Vector3
	var volume: float
	var first_collider: int
	var collider_count: int
	var surface: String
	var friction: float
	var restitution: float
	var linear_drag: float
	var angular_drag: float


var tables := RubbleTables.new()
## Where model space lies in the source model.
var origin: Vector3
var bounds: AABB
var has_cracked_materials := false
var parts: Array[Part]
var chunks: Array[Chunk]
## For each collider, its shape and where that lies from the centre of its chunk or part.
var shape_resources: Array[Shape3D]
var shapes: Array[RID]
var shape_places: Array[Transform3D]
## The material of each surface of the whole mesh.
var whole_materials: PackedInt32Array

var _external_textures: Dictionary[String, Texture2D]
var _materials: Array[BaseMaterial3D]

var _whole_mesh: ArrayMesh
## For each material, all that it can draw, in the form in which an ArrayMesh stores a surface.
var _skinned_surfaces: Dictionary[int, Dictionary]


## Returns why it failed, or the empty string.
func open(contents: PackedByteArray, external_textures: Dictionary[String, Texture2D]) -> String:
	var problem := tables.open(contents)
	if not problem.is_empty():
		return problem
	var model := tables.get_model()
	var part_count: int = model.parts
	var chunk_count: int = model.chunks
	if chunk_count > MOST_CHUNKS:
		return "it has %d chunks, and Godot can draw %d" % [chunk_count, MOST_CHUNKS]
	_external_textures = external_textures
	origin = model.origin
	bounds.position = origin + model.low
	bounds.end = origin + model.high
	for index in part_count:
		parts.append(_filled(Part.new(), tables.get_part(index)))
	for index in chunk_count:
		chunks.append(_filled(Chunk.new(), tables.get_chunk(index)))
	var material_count: int = model.materials
	for index in material_count:
		has_cracked_materials = has_cracked_materials or tables.get_material(index).cracked != index
	return ""


func get_materials() -> Array[BaseMaterial3D]:
	if _materials.is_empty():
		_materials = Materials.convert(tables, _external_textures)
	return _materials


func get_whole_mesh() -> ArrayMesh:
	if not _whole_mesh:
		var instance := RubbleInstance.new()
		instance.create_for_drawing(tables.get_instance_id())
		whole_materials = list_faces(instance)
		var still := StillMesh.new(instance, whole_materials, Transform3D(), 0.0)
		still.prepare()
		_whole_mesh = still.finish(get_materials())
	return _whole_mesh


## Returns the materials that an instance has something to draw with.
func list_faces(instance: RubbleInstance) -> PackedInt32Array:
	var used := instance.list_faces()
	if used.size() > RenderingServer.MAX_MESH_SURFACES:
		push_error("Godot draws only %d of a model's %d materials." % [RenderingServer.MAX_MESH_SURFACES, used.size()])
		used.resize(RenderingServer.MAX_MESH_SURFACES)
	return used


## Of the faces that the instance has just listed. Only the indices are new: the vertices were packed beforehand.
func make_skinned_mesh(instance: RubbleInstance, used: PackedInt32Array) -> ArrayMesh:
	var surfaces := []
	for material in used:
		var surface := _skinned_surfaces[material].duplicate()
		var all_indices: PackedByteArray = surface.index_data
		var index_bytes: int = all_indices.size() / surface.index_count
		var indices := instance.get_index_buffer(material, index_bytes)
		surface.index_data = indices
		@warning_ignore("integer_division")
		surface.index_count = indices.size() / index_bytes
		surfaces.append(surface)
	var mesh := ArrayMesh.new()
	mesh.set("_surfaces", surfaces)
	return mesh


## Makes every shape and vertex now, so that no hit has to wait for one.
func prepare_for_play(space: RID) -> void:
	if shapes.is_empty():
		_prepare_shapes(space)
		_prepare_skinned_surfaces()


func _prepare_skinned_surfaces() -> void:
	for material in get_materials().size():
		var arrays := tables.get_skinned_arrays(material)
		if not arrays.is_empty():
			var mesh := ArrayMesh.new()
			mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
			mesh.surface_set_material(0, _materials[material])
			_skinned_surfaces[material] = mesh.get("_surfaces")[0]


func _prepare_shapes(space: RID) -> void:
	for index in parts.size():
		var faces := tables.get_part_faces(index)
		if not faces.is_empty():
			parts[index].faces = ConcavePolygonShape3D.new()
			parts[index].faces.set_faces(faces)
	var count: int = tables.get_model().colliders
	for index in count:
		_add_shape(tables.get_collider(index))

	# Jolt builds a shape only when a body in a space first uses it.
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_set_collision_layer(body, 0)
	PhysicsServer3D.body_set_collision_mask(body, 0)
	for shape in shapes:
		PhysicsServer3D.body_add_shape(body, shape)
	PhysicsServer3D.body_set_space(body, space)
	PhysicsServer3D.free_rid(body)


func _add_shape(collider: Dictionary) -> void:
	if collider.has("points"):
		var hull := ConvexPolygonShape3D.new()
		hull.points = collider.points
		shape_resources.append(hull)
	else:
		var box := BoxShape3D.new()
		box.size = 2.0 * collider.half_extents
		shape_resources.append(box)
	shapes.append(shape_resources[-1].get_rid())
	shape_places.append(collider.get("transform", Transform3D()))


static func _filled(object: Object, fields: Dictionary) -> Object:
	for field: String in fields:
		object.set(field, fields[field])
	return object
