# SPDX-License-Identifier: MIT
extends RefCounted
## One instance in play: does in the engine what the runtime's events say, and tells the runtime what the engine did.

## For the node to emit as [param name]. These wait until the engine is up to date, since a handler may do anything.
signal noticed(name: StringName, arguments: Array)
## Something has happened that the next step must look at.
signal roused
signal body_added(rid: RID)
signal body_removed(rid: RID)
## Something that bodies may be asleep on has gone.
signal shapes_lost
signal cleared
## The engine is up to date.
signal stepped

const Look := preload("look.gd")
const LooseBody := preload("loose_body.gd")
const Model := preload("model.gd")
const StaticBody := preload("static_body.gd")

## As in runtime.h.
enum Event {
	CLEAR, STAND, CRACK, SWAP, REMOVE, SPAWN, BREAK, FALL, FREEZE, WAKE, PUSH, SOUND, ESCAPE, ESCAPED, DAMAGE, MOVE
}
enum Cause { STRUCK, THROWN, HARMLESS }

## The body of a chunk that stands, as the extension gives it.
const STANDING := -2
## After a contact: the runtime judges a landing a step after it began.
const STEPS_OF_A_LANDING := 2
## A first hit that frees more chunks than this makes their bodies in the next step.
const MOST_BODIES_AT_ONCE := 16

var instance: RubbleInstance
var static_body: StaticBody
var bodies: Dictionary[int, LooseBody]
## Where model space is, and the even scale of the node.
var pose: Transform3D
var size: float
var has_new_debris := false
## False while a new instance would be just like it.
var is_touched := false
## Whether this peer decides what no player has caused.
var is_owner := true
## Contacts.report
var report_contacts: Callable

var _model: Model
var _node: Node3D
var _look: Look
var _space: RID
var _world_to_node: Transform3D
var _layer: int
var _mask: int
## Those with a rigid body, by it. Then those of them that are islands, and those that are leaving their holes.
var _moving: Dictionary[RID, LooseBody]
var _islands: Dictionary[int, LooseBody]
var _escaping: Dictionary[int, LooseBody]
var _notices: Array[Array]
## A signal's handler may remove the node while a step still holds this.
var _has_left := false
var _is_intact := true
var _has_swapped := false
var _swapped_at := -1
var _owes_events := false
var _owed_seconds := 0.0
var _faces_changed := false
var _only_lost_debris := true
## Whether a game's body causes the present events, and must feel what it breaks. And that body, if it passes through.
var _is_struck := false
var _passing: RID


func _init(model: Model, runtime: RubbleInstance, node: Node3D, look: Look, node_scale: float) -> void:
	_model = model
	instance = runtime
	_node = node
	_look = look
	size = node_scale
	_space = node.get_world_3d().space
	model.prepare_for_play(_space)
	static_body = StaticBody.new(model, instance, node, size)


func leave_engine() -> void:
	_has_left = true
	_clear()
	_notices.clear()


func set_collision(layer: int, mask: int) -> void:
	_layer = layer
	_mask = mask
	_set_collision_of(static_body.rid)
	for body: LooseBody in _moving.values():
		if body.prop:
			body.prop.collision_layer = layer
			body.prop.collision_mask = mask
		else:
			_set_collision_of(body.rid)


## Props come along until something has moved them. Debris stays where it is.
func place(new_pose: Transform3D) -> void:
	var old_model_to_world := pose.scaled_local(Vector3.ONE * size)
	var carry := new_pose * pose.inverse()
	pose = new_pose
	_world_to_node = _node.global_transform.affine_inverse()
	instance.place(pose)
	static_body.place(pose)
	_show_standing_pose()
	for body: LooseBody in bodies.values():
		if body.prop and body.model_to_world().is_equal_approx(old_model_to_world):
			body.transform = carry * body.transform
			body.prop.global_transform = body.transform
			PhysicsServer3D.body_set_state(body.rid, PhysicsServer3D.BODY_STATE_TRANSFORM, body.transform)
			instance.move_untouched(body.id, body.transform, body.velocity, body.spin)
		elif not body.rid:
			_add_frozen_shapes(body)
		_show_pose(body, false)
	static_body.commit()


## Returns whether the next step has anything to do.
func step(seconds: float) -> bool:
	_owed_seconds += seconds
	# A large first hit is spread over three steps: the compound and the mesh, then the bodies, then the loads.
	if _swapped_at == Engine.get_physics_frames():
		return true
	if not _owes_events:
		instance.advance(_owed_seconds)
		_owed_seconds = 0.0
	apply_events()
	return _owed_seconds > 0.0 or _owes_events or not instance.is_idle()


func apply_events() -> void:
	if _has_left:
		return
	var may_wait := _is_intact and not _is_struck
	_owes_events = false
	var type := instance.next_event()
	while type >= 0:
		if instance.event_changes_faces():
			_faces_changed = true
			_only_lost_debris = _only_lost_debris and type == Event.REMOVE
		_apply(type)
		if may_wait and type == Event.SWAP and _has_freed_many():
			_owes_events = true
			roused.emit()
			break
		type = instance.next_event()
	if _has_swapped:
		_has_swapped = false
		_swapped_at = Engine.get_physics_frames()
		static_body.add_standing_chunks()
	if static_body.commit():
		shapes_lost.emit()
	if _faces_changed:
		_redraw.call_deferred()
	stepped.emit()
	while not _notices.is_empty():
		var notices := _notices
		_notices = []
		for notice in notices:
			noticed.emit(notice[0], notice.slice(1))


func wake_debris() -> void:
	for rid in _moving:
		PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_SLEEPING, false)


func is_at_rest() -> bool:
	for rid in _moving:
		if not PhysicsServer3D.body_get_state(rid, PhysicsServer3D.BODY_STATE_SLEEPING):
			return false
	return not _owes_events and not instance.is_settling()


func chunk_at(rid: RID, shape: int, point: Vector3) -> int:
	if rid == static_body.rid:
		return static_body.chunk_at(shape, point)
	var chunk := _moving[rid].chunk_of_shape(shape) if _moving.has(rid) else -1
	return chunk if chunk >= 0 else instance.find_chunk(-1, point)


## A game's body flies into a chunk. Returns its velocity and spin if it passes through, and otherwise nothing.
func strike(chunk: int, point: Vector3, impulse: Vector3, radius: float, body: RigidBody3D, cause: Cause) -> Dictionary:
	var kept := instance.strike(chunk, cause, point, impulse, radius, body.linear_velocity, body.angular_velocity)
	if cause == Cause.HARMLESS:
		kept = {}
	_passing = RID() if kept.is_empty() else body.get_rid()
	_is_struck = true
	roused.emit()
	apply_events()
	_is_struck = false
	_passing = RID()
	return kept


## For the next step to act on.
func report_impact(chunk: int, point: Vector3, impulse: Vector3, cause: Cause) -> void:
	instance.strike(chunk, cause, point, impulse, 0.0, Vector3.ZERO, Vector3.ZERO)
	roused.emit()


func get_bounds() -> AABB:
	return pose.scaled_local(Vector3.ONE * size).translated_local(-_model.origin) * _model.bounds


func _has_freed_many() -> bool:
	return _model.chunks.size() - instance.count_standing() > MOST_BODIES_AT_ONCE


func _apply(type: int) -> void:
	is_touched = is_touched or type > Event.STAND and type != Event.SPAWN
	match type:
		Event.CLEAR:
			_clear()
			_show_standing_pose()
			cleared.emit()
		Event.STAND:
			static_body.add_intact_part(instance.event_part())
		Event.CRACK:
			_is_intact = _is_intact and not _model.has_cracked_materials
			_notices.append([&"cracked", _model.parts[instance.event_part()].name])
		Event.SWAP:
			_is_intact = false
			_has_swapped = true
			static_body.remove_intact_part(instance.event_part())
		Event.SPAWN, Event.BREAK, Event.FALL:
			_add_body(type)
		Event.SOUND:
			_notice_sound()
		Event.DAMAGE:
			var chunk := instance.event_chunk()
			_notices.append([&"chunk_damaged", chunk, instance.get_pose(chunk).origin, instance.event_volume()])
		_:
			if bodies.has(instance.event_body()):
				_change_body(type, bodies[instance.event_body()])


func _change_body(type: int, body: LooseBody) -> void:
	match type:
		Event.REMOVE:
			_remove_body(body)
		Event.FREEZE:
			_stop(body)
			body.read_motion(instance)
			_add_frozen_shapes(body)
			_show_pose(body, false)
		Event.WAKE:
			body.read_motion(instance)
			_start(body)
		Event.PUSH when body.rid:
			body.velocity = PhysicsServer3D.body_get_state(body.rid, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY)
			body.read_impulses(instance)
			body.write_velocities()
		Event.MOVE:
			body.read_motion(instance)
			if body.rid:
				PhysicsServer3D.body_set_state(body.rid, PhysicsServer3D.BODY_STATE_TRANSFORM, body.transform)
				body.write_velocities()
			else:
				_add_frozen_shapes(body)
			_show_pose(body, false)
		Event.ESCAPE when body.rid:
			_escaping[body.id] = body
			# Those that leave together start interlocked, and their contacts would cost more than all the rest.
			if not _is_struck:
				PhysicsServer3D.body_set_collision_layer(body.rid, 0)
			PhysicsServer3D.body_add_collision_exception(body.rid, static_body.rid)
			for island: LooseBody in _islands.values():
				PhysicsServer3D.body_add_collision_exception(body.rid, island.rid)
		Event.ESCAPED when _escaping.has(body.id):
			_escaping.erase(body.id)
			_set_collision_of(body.rid)
			PhysicsServer3D.body_remove_collision_exception(body.rid, static_body.rid)
			for island: LooseBody in _islands.values():
				PhysicsServer3D.body_remove_collision_exception(body.rid, island.rid)


func _add_body(type: int) -> void:
	var body := LooseBody.new(_model, instance, size, type == Event.SPAWN)
	bodies[body.id] = body
	body.read_impulses(instance)
	_show_pose(body, false)
	if type == Event.SPAWN:
		_start_prop(body)
		return
	_start(body)
	has_new_debris = true
	if type == Event.FALL:
		_notices.append([&"island_fell", body.chunks, body.transform.origin])
	else:
		_notices.append([&"chunk_broken", body.id, body.transform.origin])
		if instance.event_volume() > 0.0:
			_notice_sound()


func _remove_body(body: LooseBody) -> void:
	bodies.erase(body.id)
	_stop(body)
	for chunk in body.chunks:
		static_body.remove_chunk(chunk)


func _start(body: LooseBody) -> void:
	for chunk in body.chunks:
		static_body.remove_chunk(chunk)
	body.make_debris()
	_set_collision_of(body.rid)
	PhysicsServer3D.body_attach_object_instance_id(body.rid, _node.get_instance_id())
	PhysicsServer3D.body_set_state_sync_callback(body.rid, _on_moved.bind(body.id))
	if _passing:
		PhysicsServer3D.body_add_collision_exception(body.rid, _passing)
	if body.chunks.size() > 1:
		_islands[body.id] = body
		for chunk: LooseBody in _escaping.values():
			PhysicsServer3D.body_add_collision_exception(chunk.rid, body.rid)
	PhysicsServer3D.body_set_space(body.rid, _space)
	_moving[body.rid] = body
	body_added.emit(body.rid)


func _start_prop(body: LooseBody) -> void:
	body.make_prop()
	body.prop.collision_layer = _layer
	body.prop.collision_mask = _mask
	body.prop._destructible = _node
	body.prop._on_step = _on_moved.bind(body.id)
	body.prop._on_freed = _on_prop_freed.bind(body.id)
	_node.add_child(body.prop, true, Node.INTERNAL_MODE_BACK)
	_moving[body.rid] = body
	body_added.emit(body.rid)
	_notices.append([&"prop_spawned", body.prop])


func _on_prop_freed(id: int) -> void:
	var body := bodies[id]
	_moving.erase(body.rid)
	body_removed.emit(body.rid)
	body.rid = RID()
	body.prop = null
	_is_intact = false
	instance.discard(id)
	roused.emit()


func _stop(body: LooseBody) -> void:
	if not body.rid:
		return
	_moving.erase(body.rid)
	_islands.erase(body.id)
	_escaping.erase(body.id)
	body_removed.emit(body.rid)
	body.leave_engine()


func _clear() -> void:
	for body: LooseBody in bodies.values():
		_stop(body)
	bodies.clear()
	static_body.clear()
	_is_intact = true


func _add_frozen_shapes(body: LooseBody) -> void:
	var model_to_world := body.model_to_world()
	for chunk in body.chunks:
		static_body.add_frozen_chunk(chunk, model_to_world.translated_local(_model.chunks[chunk].centre))


func _on_moved(state: PhysicsDirectBodyState3D, id: int) -> void:
	var body: LooseBody = bodies.get(id)
	if not body:
		return
	var moved_to := state.transform * body.to_model_axes
	if state.get_contact_count() > 0:
		body.touched_at = Engine.get_physics_frames()
	if body.prop and Engine.get_physics_frames() > body.touched_at + STEPS_OF_A_LANDING:
		instance.move_untouched(id, moved_to, state.linear_velocity, state.angular_velocity)
	else:
		instance.move(id, moved_to, state.linear_velocity, state.angular_velocity)
	if not body.prop and state.get_contact_count() > 0:
		report_contacts.call(self, body, state)
		body.allow_sleep_when_due()
	body.transform = state.transform
	body.velocity = state.linear_velocity
	body.spin = state.angular_velocity
	_show_pose(body, true)
	is_touched = true
	roused.emit()


## The bone after the last chunk's is for parts that have no chunk.
func _show_standing_pose() -> void:
	var bones := PackedInt32Array()
	for chunk in _model.chunks.size():
		if bodies.is_empty() or instance.get_body(chunk) == STANDING:
			bones.append(chunk)
	bones.append(_model.chunks.size())
	_look.set_pose(bones, _world_to_node * pose.scaled_local(Vector3.ONE * size), false)


func _show_pose(body: LooseBody, is_motion: bool) -> void:
	_look.set_pose(body.chunks, _world_to_node * body.model_to_world(), is_motion)


## Once for all that happens in a frame.
func _redraw() -> void:
	if not _faces_changed or _has_left:
		return
	_faces_changed = false
	if _is_intact and bodies.size() + int(static_body.has_shapes()) == 1:
		_look.show_whole()
	else:
		_look.show_broken(instance, _only_lost_debris)
	_only_lost_debris = true


func _notice_sound() -> void:
	if not instance.event_clip().is_empty():
		_notices.append([&"sound", instance.event_clip(), instance.event_pose().origin, instance.event_volume()])


func _set_collision_of(rid: RID) -> void:
	PhysicsServer3D.body_set_collision_layer(rid, _layer)
	PhysicsServer3D.body_set_collision_mask(rid, _mask)
