# SPDX-License-Identifier: MIT
extends RefCounted
## The one static body of an instance: its intact parts, its standing chunks and its frozen debris.
##
## Shapes are disabled and never removed, so the index in a ray's result or a contact keeps its meaning.

## Something that another instance's debris lies on has gone. [param key] is from [method lend].
signal support_lost(key: int)

const Model := preload("model.gd")

## Leaves room in a key for every chunk and part.
const KEY_BITS := 20

static var _last_serial := 0

var rid := PhysicsServer3D.body_create()

var _model: Model
var _instance: RubbleInstance
var _space: RID
var _scaling: Transform3D
var _world_to_body: Transform3D
## Jolt builds the whole compound again at each change, unless the body is outside its space.
var _edits_outside_space: bool
var _is_outside_space := true
var _has_lost_shapes := false
## For each shape, its chunk, or the complement of its intact part.
var _owners: PackedInt32Array
## From an owner to its range of shapes: those that are enabled, and those that it has had as frozen debris.
var _enabled: Dictionary[int, Vector2i]
var _as_debris: Dictionary[int, Vector2i]
var _lent: Dictionary[int, int]
var _serial: int


func _init(model: Model, instance: RubbleInstance, node: Node3D, size: float) -> void:
	_model = model
	_instance = instance
	_space = node.get_world_3d().space
	_scaling = Transform3D().scaled(Vector3.ONE * size)
	_edits_outside_space = PhysicsServer3D.space_get_direct_state(_space).get_class().begins_with("Jolt")
	_last_serial += 1
	_serial = _last_serial
	PhysicsServer3D.body_set_mode(rid, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_attach_object_instance_id(rid, node.get_instance_id())
	if not model.chunks.is_empty():
		PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_FRICTION, model.chunks[0].friction)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		PhysicsServer3D.free_rid(rid)


func place(pose: Transform3D) -> void:
	_world_to_body = pose.inverse()
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, pose)


func add_intact_part(index: int) -> void:
	var part := _model.parts[index]
	if part.faces:
		_begin_edit()
		_add(~index, part.faces.get_rid(), _scaling.translated_local(part.centre))


## Adds the chunks that stand and are not there yet.
func add_standing_chunks() -> void:
	var pairs := _instance.get_standing_shape()
	var newest := -1
	var centre := Transform3D()
	_begin_edit()
	for at in range(0, pairs.size(), 2):
		var chunk := pairs[at]
		if chunk != newest:
			if _enabled.has(chunk):
				continue
			newest = chunk
			centre = _scaling.translated_local(_model.chunks[chunk].centre)
		_add(chunk, _model.shapes[pairs[at + 1]], centre * _model.shape_places[pairs[at + 1]])


## [param mesh_to_world] includes the scale.
func add_frozen_chunk(chunk: int, mesh_to_world: Transform3D) -> void:
	var row := _model.chunks[chunk]
	var centre := _world_to_body * mesh_to_world
	_begin_edit()
	if not _as_debris.has(chunk):
		for collider in range(row.first_collider, row.first_collider + row.collider_count):
			_add(chunk, _model.shapes[collider], centre * _model.shape_places[collider])
		_as_debris[chunk] = _enabled[chunk]
		return
	_enabled[chunk] = _as_debris[chunk]
	for offset in row.collider_count:
		var shape := _as_debris[chunk].x + offset
		PhysicsServer3D.body_set_shape_transform(rid, shape, centre * _model.shape_places[row.first_collider + offset])
		PhysicsServer3D.body_set_shape_disabled(rid, shape, false)


func remove_intact_part(index: int) -> void:
	remove_chunk(~index)


func remove_chunk(chunk: int) -> void:
	if not _enabled.has(chunk):
		return
	_begin_edit()
	for shape in range(_enabled[chunk].x, _enabled[chunk].y):
		PhysicsServer3D.body_set_shape_disabled(rid, shape, true)
	_enabled.erase(chunk)
	_has_lost_shapes = true
	if _lent.has(chunk):
		support_lost.emit(_lent[chunk])
		_lent.erase(chunk)


func clear() -> void:
	_begin_edit()
	_has_lost_shapes = not _enabled.is_empty()
	PhysicsServer3D.body_clear_shapes(rid)
	_owners.clear()
	_enabled.clear()
	_as_debris.clear()
	release_lent_shapes()


func release_lent_shapes() -> void:
	for key: int in _lent.values():
		support_lost.emit(key)
	_lent.clear()


## Ends a run of changes. Returns whether they took anything away.
func commit() -> bool:
	if _is_outside_space and not _enabled.is_empty():
		PhysicsServer3D.body_set_space(rid, _space)
		_is_outside_space = false
	var has_lost_shapes := _has_lost_shapes
	_has_lost_shapes = false
	return has_lost_shapes


func has_shapes() -> bool:
	return not _enabled.is_empty()


func chunk_at(shape: int, point: Vector3) -> int:
	if shape < 0 or shape >= _owners.size():
		return _instance.find_chunk(-1, point)
	return _owners[shape] if _owners[shape] >= 0 else _instance.find_chunk(~_owners[shape], point)


## A number for a shape that another instance's debris touches. It is negative, which no node's id is.
func lend(shape: int) -> int:
	var owner := _owners[shape] if shape < _owners.size() else 0
	_lent[owner] = -(_serial << KEY_BITS | owner & ((1 << KEY_BITS) - 1))
	return _lent[owner]


func _add(owner: int, shape: RID, transform: Transform3D) -> void:
	PhysicsServer3D.body_add_shape(rid, shape, transform)
	_enabled[owner] = Vector2i(_enabled[owner].x if _enabled.has(owner) else _owners.size(), _owners.size() + 1)
	_owners.append(owner)


func _begin_edit() -> void:
	if _edits_outside_space and not _is_outside_space:
		PhysicsServer3D.body_set_space(rid, RID())
		_is_outside_space = true
