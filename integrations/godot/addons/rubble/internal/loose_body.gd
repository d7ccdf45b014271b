# SPDX-License-Identifier: MIT
extends RefCounted
## One of the runtime's bodies. It has a rigid body in the engine only while it is not frozen.
##
## Godot's inertia is along a body's own axes, so the rigid body of debris is turned to the principal axes.

const Model := preload("model.gd")

const MOST_CONTACTS := 8
## In rad/s. Godot Physics has no limit of its own, and loses a small body that spins faster.
const MOST_SPIN := 30.0
## Debris that slept would never be seen to rest and freeze. What has not frozen by now lies on a loose thing.
const SECONDS_AWAKE := 5

var id: int
var chunks: PackedInt32Array
var mass: float
var rid: RID
## Null for debris, which needs no node.
var prop: RubbleProp
## From the rigid body's axes to the model's, and from model space to the rigid body's.
var to_model_axes: Transform3D
var from_model: Transform3D
## The rigid body's, as of the last step.
var transform: Transform3D
var velocity: Vector3
var spin: Vector3
## The last step in which it had a contact.
var touched_at := 0

var _model: Model
var _inertia: Vector3
var _inertia_axes: Basis
var _shape_chunks: PackedInt32Array
var _may_sleep_at: int


## Reads the present event, which adds the body.
func _init(model: Model, instance: RubbleInstance, size: float, is_prop: bool) -> void:
	_model = model
	id = instance.event_body()
	chunks = instance.get_chunks_of(id)
	mass = instance.event_mass()
	_inertia = instance.event_inertia()
	if is_prop:
		_inertia_axes = instance.event_inertia_axes().basis
	else:
		to_model_axes = instance.event_inertia_axes().inverse()
	read_motion(instance)
	var first_mesh := instance.get_pose(id).scaled_local(Vector3.ONE * size)
	from_model = transform.inverse() * first_mesh.translated_local(-model.chunks[id].centre)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and rid and not prop:
		PhysicsServer3D.free_rid(rid)


func read_motion(instance: RubbleInstance) -> void:
	transform = instance.event_pose() * to_model_axes.inverse()
	velocity = instance.event_velocity()
	spin = instance.event_spin()


## Changes the velocities that are kept here. Godot Physics would treat an impulse on a new body as if it weighed 1 kg.
func read_impulses(instance: RubbleInstance) -> void:
	velocity += instance.event_impulse() / mass
	var axes := transform.basis * _inertia_axes
	var turn := instance.event_angular_impulse() * axes / _inertia
	if turn.is_finite():
		spin = (spin + axes * turn).limit_length(MOST_SPIN)


func write_velocities() -> void:
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY, velocity)
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_ANGULAR_VELOCITY, spin)


## The caller puts it in a space.
func make_debris() -> void:
	var first := _model.chunks[id]
	rid = PhysicsServer3D.body_create()
	_shape_chunks.clear()
	for chunk in chunks:
		var row := _model.chunks[chunk]
		var centre := from_model.translated_local(row.centre)
		for collider in range(row.first_collider, row.first_collider + row.collider_count):
			PhysicsServer3D.body_add_shape(rid, _model.shapes[collider], centre * _model.shape_places[collider])
			_shape_chunks.append(chunk)
	PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_MASS, mass)
	PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_CENTER_OF_MASS, Vector3.ZERO)
	PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_INERTIA, _inertia)
	PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_FRICTION, first.friction)
	PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_BOUNCE, first.restitution)
	if chunks.size() == 1:
		PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_LINEAR_DAMP, first.linear_drag)
		PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_ANGULAR_DAMP, first.angular_drag)
	PhysicsServer3D.body_set_max_contacts_reported(rid, MOST_CONTACTS)
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_CAN_SLEEP, false)
	_may_sleep_at = Engine.get_physics_frames() + SECONDS_AWAKE * Engine.physics_ticks_per_second
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, transform)
	write_velocities()


## The caller adds it to the tree.
func make_prop() -> void:
	prop = RubbleProp.new()
	rid = prop.get_rid()
	for chunk in chunks:
		var part := _model.parts[_model.chunks[chunk].part]
		if chunk != part.first_chunk:
			continue
		var shape := CollisionShape3D.new()
		shape.shape = _model.shape_resources[part.collider]
		shape.transform = from_model.translated_local(part.centre) * _model.shape_places[part.collider]
		prop.add_child(shape)
		prop.continuous_cd = prop.continuous_cd or part.continuous
	var first := _model.chunks[id]
	prop.name = _model.parts[first.part].name if _model.parts[first.part].name else "Prop"
	prop.top_level = true
	prop.transform = transform
	prop.mass = mass
	prop.max_contacts_reported = 1
	prop.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	prop.physics_material_override = PhysicsMaterial.new()
	prop.physics_material_override.friction = first.friction
	prop.physics_material_override.bounce = first.restitution
	prop.linear_velocity = velocity
	prop.angular_velocity = spin


func allow_sleep_when_due() -> void:
	if _may_sleep_at and Engine.get_physics_frames() > _may_sleep_at:
		_may_sleep_at = 0
		PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_CAN_SLEEP, true)


func leave_engine() -> void:
	if is_instance_valid(prop):
		prop._on_step = Callable()
		prop._on_freed = Callable()
		if prop.get_parent():
			prop.get_parent().remove_child(prop)
		prop.queue_free()
	elif rid:
		PhysicsServer3D.free_rid(rid)
	rid = RID()


## Returns -1 for a prop, whose shapes are whole parts.
func chunk_of_shape(shape: int) -> int:
	return _shape_chunks[shape] if shape >= 0 and shape < _shape_chunks.size() else -1


func model_to_world() -> Transform3D:
	return transform * from_model
