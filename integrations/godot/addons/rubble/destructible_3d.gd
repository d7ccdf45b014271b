# SPDX-License-Identifier: MIT
@tool
@icon("icon.svg")
class_name Destructible3D
extends Node3D
## A model that breaks under bullets, blasts, impacts and its own weight.
##
## Set [member bundle] and add the node to a scene. It draws and collides by itself, and rigid bodies that fly into it
## do damage. Points and directions are global. It can be moved, turned and evenly scaled.

## Something to play. Streams in [member sounds] are played already. [param volume] is from 0 to 1.
signal sound(clip: String, position: Vector3, volume: float)
## A chunk lost health and did not break. [param share] is how much it has lost so far, from 0 to 1.
signal chunk_damaged(chunk: int, position: Vector3, share: float)
signal chunk_broken(chunk: int, position: Vector3)
## Chunks that hold together have lost their support, or have split from others as they fell.
signal island_fell(chunks: PackedInt32Array, position: Vector3)
signal cracked(part: String)
## A prop or movable part has become a rigid body: on entering the tree, and after a reset or a load.
signal prop_spawned(prop: RubbleProp)
## The chunk that [param node] was attached to is gone.
signal attachment_lost(node: Node3D)
## For [RubbleNetwork]: there is a new instance in the runtime.
signal _started

const Attachments := preload("internal/attachments.gd")
const Look := preload("internal/look.gd")
const Simulation := preload("internal/simulation.gd")
const Voices := preload("internal/voices.gd")
const World := preload("internal/world.gd")

const MATERIAL_PREFIX := "material_overrides/"
const SOUND_PREFIX := "sounds/"
## A scale counts as even, and as unchanged, within this share.
const SCALE_TOLERANCE := 0.001

static var _worlds: Dictionary[RID, WeakRef]

## The baked model.
@export var bundle: RubbleBundle:
	set(value):
		if bundle:
			bundle.changed.disconnect(_on_bundle_changed)
		bundle = value
		if bundle:
			bundle.changed.connect(_on_bundle_changed)
		_on_bundle_changed()

@export_group("Strength")
## Whether bonds fail under the weight that they bear. Without it, one bond holds up anything.
@export var loads := true:
	set(value):
		loads = value
		_apply_settings()
## Whether what falls breaks up as it lands.
@export var landings := true:
	set(value):
		landings = value
		_apply_settings()
## Above 1 the model bears more damage before it collapses, and below 1 less. Whole, it always stands.
@export_range(0.05, 20.0, 0.05, "exp", "or_greater") var sturdiness := 1.0:
	set(value):
		sturdiness = value
		_apply_settings()
## Multiplies how long debris stays. 0 keeps it until the debris budget needs the room.
@export_range(0.0, 10.0, 0.1, "or_greater") var debris_lifetime_scale := 1.0:
	set(value):
		debris_lifetime_scale = value
		_apply_settings()

@export_group("Collision", "collision_")
@export_flags_3d_physics var collision_layer := 1:
	set(value):
		collision_layer = value
		_apply_settings()
@export_flags_3d_physics var collision_mask := 1:
	set(value):
		collision_mask = value
		_apply_settings()
@export_group("")

## The audio bus of [member sounds].
@export var sound_bus := &"Master"

## From the name of a material of the bundle to the one to draw instead. Assign the whole dictionary to change it.
@export_storage var material_overrides: Dictionary[String, Material]:
	set(value):
		material_overrides = value
		_apply_settings()

## From a clip's name, such as [code]brick_break[/code], to the stream to play for it.
@export_storage var sounds: Dictionary[String, AudioStream]

var _world: World
var _simulation: Simulation
var _look: Look
var _voices: Voices
var _attachments := Attachments.new()
var _placed_at: Transform3D
## The state to start from: kept while the node is outside the tree.
var _kept_state: PackedByteArray
## Set by [RubbleNetwork].
var _network_id := 0
var _peer := 0
var _peer_count := 1


## The destructible that a ray or shape query has met, given its collider, or null.
static func from_collider(collider: Object) -> Destructible3D:
	var prop := collider as RubbleProp
	return (prop._destructible if prop else collider) as Destructible3D


## A blast on every destructible in [param world]. What outlasts it shields what lies behind.
static func explode_all(world: World3D, centre: Vector3, force: float, radius: float) -> void:
	var shared := _find_world(world.space)
	if shared:
		shared.moved.emit()
		shared.detonate(shared.get_simulations(), centre, force, radius)


## A bullet at [param point], with an [param impulse] in N s and an [param energy] in joules. It harms only chunks that
## were baked for bullets, and sounds and pushes on any.
func shoot(point: Vector3, impulse: Vector3, energy: float) -> void:
	var chunk := get_chunk_at(point) if _can_be_hit("shoot", point) else -1
	if chunk >= 0:
		_finish("shoot", _simulation.instance.shoot(chunk, point, impulse, energy))


## A blast on this destructible alone. Its [param force], in newtons, fades to nothing at [param radius].
func explode(centre: Vector3, force: float, radius: float) -> void:
	if _can_be_hit("explode", centre):
		_world.detonate([_simulation], centre, force, radius)


## A blow from something that is no [RigidBody3D], such as a hammer or a character. The harder the [param impulse], in
## N s, the further the damage reaches.
func strike(point: Vector3, impulse: Vector3) -> void:
	var chunk := get_chunk_at(point) if _can_be_hit("strike", point + impulse) else -1
	if chunk >= 0:
		_simulation.report_impact(chunk, point, impulse, Simulation.Cause.STRUCK)
		_world.catch_up(_simulation)


## Takes [param energy] joules from a chunk's health with no push, as fire would. [constant @GDScript.INF] breaks it.
func damage_chunk(chunk: int, energy: float) -> void:
	if _is_in_play():
		_finish("damage_chunk", _simulation.instance.damage(chunk, energy))


## Puts a lasting [param force], in newtons, on a standing chunk, in place of its last one. Zero takes it off.
func set_load(chunk: int, point: Vector3, force: Vector3) -> void:
	if _is_in_play():
		_finish("set_load", _simulation.instance.set_load(chunk, point, force))


## Makes it whole again.
func reset() -> void:
	_kept_state = []
	if _is_in_play():
		_finish("reset", _simulation.instance.reset())


## The number of chunks that are still in place. A whole prop is loose, and has none.
func get_standing_count() -> int:
	if _simulation:
		return _simulation.instance.count_standing()
	return bundle.get_chunk_count() if bundle else 0


## Whether nothing of it moves, and no more is about to fall.
func is_at_rest() -> bool:
	return not _simulation or _simulation.is_at_rest()


## The rigid bodies of its whole props and movable parts.
func get_props() -> Array[RubbleProp]:
	var props: Array[RubbleProp] = []
	if _is_in_play():
		for id in _simulation.bodies:
			if _simulation.bodies[id].prop:
				props.append(_simulation.bodies[id].prop)
	return props


## The chunk whose surface is nearest to [param point], or -1 if none is left.
func get_chunk_at(point: Vector3) -> int:
	return _simulation.instance.find_chunk(-1, point) if _is_in_play() else -1


## The chunk that a result of [method PhysicsDirectSpaceState3D.intersect_ray] has met.
func get_chunk_from_ray(hit: Dictionary) -> int:
	if hit.is_empty() or not _is_in_play():
		return -1
	var rid: RID = hit.rid
	var shape: int = hit.shape
	var point: Vector3 = hit.position
	return _simulation.chunk_at(rid, shape, point)


## Where a chunk's centre of mass is, and how it is turned.
func get_chunk_transform(chunk: int) -> Transform3D:
	return _simulation.instance.get_pose(chunk) if _is_in_play() else Transform3D()


func is_chunk_standing(chunk: int) -> bool:
	return _is_in_play() and _simulation.instance.get_body(chunk) == Simulation.STANDING


## What a chunk is made of at [param point], such as [code]"brick"[/code]: for the choice of dust and decals.
func get_surface_at(chunk: int, point: Vector3) -> String:
	if not _is_in_play():
		return ""
	return bundle._model.tables.get_material(_simulation.instance.get_material_at(chunk, point)).surface


## The [code]position[/code], [code]normal[/code] and signed [code]distance[/code] of the nearest spot on a chunk's
## colliders. Empty if the chunk is gone.
func get_closest_point(chunk: int, point: Vector3) -> Dictionary:
	return _simulation.instance.closest_point(chunk, point) if _is_in_play() else {}


## Keeps [param node] where it now is on a chunk, wherever that goes. It can have any parent.
func attach(node: Node3D, chunk: int) -> void:
	if _is_in_play():
		_attachments.add(node, chunk, _simulation)


func detach(node: Node3D) -> void:
	_attachments.remove(node)


## Its damage and debris, for [method load_state].
func save_state() -> PackedByteArray:
	return _simulation.instance.write_snapshot() if _is_in_play() else _kept_state


## Replaces its state with a saved one of the same bake. After an error nothing has changed.
func load_state(state: PackedByteArray) -> Error:
	if not is_inside_tree():
		_kept_state = state
		return OK
	if not _is_in_play():
		return ERR_UNCONFIGURED
	return OK if _finish("load_state", _simulation.instance.load(state)) else ERR_INVALID_DATA


# Not _enter_tree and the like, which a script that extends this one would hide.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			set_notify_transform(true)
			_start()
		NOTIFICATION_EXIT_TREE:
			_kept_state = _state_to_keep()
			_stop()
		NOTIFICATION_TRANSFORM_CHANGED:
			# A new scale frees our children, which Godot may be just about to notify.
			_follow_transform.call_deferred()
			update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	if not bundle:
		return ["Set Bundle to a .rubble file, or make one with Project > Tools > Make Destructible."]
	if not bundle.problem.is_empty():
		return ["The bundle cannot be used: %s." % bundle.problem]
	if is_inside_tree() and not _is_evenly_scaled():
		return ["The scale must be above 0 and the same on every axis. Stretch or mirror the model before it is baked."]
	return []


func _get_property_list() -> Array[Dictionary]:
	var slots: Dictionary[String, String] = {}
	if bundle:
		for material in bundle.get_materials():
			slots[MATERIAL_PREFIX + material.resource_name] = "BaseMaterial3D,ShaderMaterial"
		for clip in bundle.get_clip_names():
			slots[SOUND_PREFIX + clip] = "AudioStream"
	var properties: Array[Dictionary] = []
	for slot in slots:
		var property := {name = slot, type = TYPE_OBJECT, usage = PROPERTY_USAGE_EDITOR}
		properties.append(property.merged({hint = PROPERTY_HINT_RESOURCE_TYPE, hint_string = slots[slot]}))
	return properties


func _get(property: StringName) -> Variant:
	if property.begins_with(MATERIAL_PREFIX):
		return material_overrides.get(property.trim_prefix(MATERIAL_PREFIX))
	if property.begins_with(SOUND_PREFIX):
		return sounds.get(property.trim_prefix(SOUND_PREFIX))
	return null


func _set(property: StringName, value: Variant) -> bool:
	if property.begins_with(MATERIAL_PREFIX):
		material_overrides = _with(material_overrides, property.trim_prefix(MATERIAL_PREFIX), value)
	elif property.begins_with(SOUND_PREFIX):
		sounds = _with(sounds, property.trim_prefix(SOUND_PREFIX), value)
	else:
		return false
	return true


## A copy, since duplicates of a node share its dictionaries.
static func _with(dictionary: Dictionary, key: String, value: Variant) -> Dictionary:
	var copy := dictionary.duplicate()
	if value == null:
		copy.erase(key)
	else:
		copy[key] = value
	return copy


static func _find_world(space: RID) -> World:
	return _worlds[space].get_ref() if _worlds.has(space) else null


func _start() -> void:
	if not bundle or not bundle.problem.is_empty():
		return
	_placed_at = global_transform
	_look = Look.new(bundle._model)
	add_child(_look, false, INTERNAL_MODE_FRONT)
	if not Engine.is_editor_hint():
		_start_simulation()
	_apply_settings()
	if _simulation:
		_simulation.apply_events()
		_started.emit()


func _start_simulation() -> void:
	if not _is_evenly_scaled():
		push_error("%s cannot break or collide. %s" % [get_path(), _get_configuration_warnings()[0]])
		return
	var instance := RubbleInstance.new()
	var tables := bundle._model.tables.get_instance_id()
	var up := -_gravity().normalized() if _gravity() else Vector3.UP
	var result := instance.create(tables, _model_pose(), _size(), up, _network_id, _peer, _peer_count)
	if result != OK:
		push_error("%s cannot break or collide: %s." % [get_path(), instance.describe(result)])
		return
	var space := get_world_3d().space
	_world = _find_world(space)
	if not _world:
		_world = World.new(get_tree(), space)
		_worlds[space] = weakref(_world)
	_world.moved.connect(_follow_transform)
	_simulation = Simulation.new(bundle._model, instance, self, _look, _size())
	_simulation.is_owner = _peer == 0
	_simulation.noticed.connect(_on_noticed)
	_simulation.stepped.connect(_follow_chunks)
	_simulation.cleared.connect(_attachments.lose_all)
	_world.add(_simulation)
	_simulation.place(_model_pose())
	if not _kept_state.is_empty():
		_simulation.is_touched = _check("load_state", instance.load(_kept_state))
	_kept_state = []


func _stop() -> void:
	if _simulation:
		_world.remove(_simulation)
		_world.moved.disconnect(_follow_transform)
		_simulation.noticed.disconnect(_on_noticed)
		_simulation.stepped.disconnect(_follow_chunks)
	_simulation = null
	_world = null
	if _look:
		_look.free()
		_look = null


func _state_to_keep() -> PackedByteArray:
	return _simulation.instance.write_snapshot() if _simulation and _simulation.is_touched else _kept_state


func _restart(state: PackedByteArray) -> void:
	_kept_state = state
	if is_inside_tree():
		_stop()
		_start()


func _on_bundle_changed() -> void:
	_restart([])
	notify_property_list_changed()
	update_configuration_warnings()
	update_gizmos()


func _apply_settings() -> void:
	if _look:
		_look.overrides = material_overrides
		_look.apply_overrides()
	if _simulation:
		_simulation.set_collision(collision_layer, collision_mask)
		var gravity := _gravity().length()
		var result := _simulation.instance.set_options(loads, landings, sturdiness, gravity, debris_lifetime_scale)
		_check("sturdiness or debris_lifetime_scale", result)
		_simulation.roused.emit()


## Godot tells of a move only at the end of the frame, so each call looks for itself.
func _is_in_play() -> bool:
	_follow_transform()
	return _simulation != null


func _can_be_hit(action: String, point: Vector3) -> bool:
	if not is_inside_tree():
		push_error("Destructible3D.%s: the node is not in the tree." % action)
	elif not point.is_finite():
		push_error("%s: %s: a vector is not finite." % [get_path(), action])
	return point.is_finite() and _is_in_play()


func _follow_transform() -> void:
	if not _look or Engine.is_editor_hint() or global_transform == _placed_at:
		return
	_placed_at = global_transform
	if not _is_evenly_scaled():
		if _simulation:
			push_error("%s no longer collides where it is drawn. %s" % [get_path(), _get_configuration_warnings()[0]])
	elif not _simulation or absf(_size() / _simulation.size - 1.0) > SCALE_TOLERANCE:
		_restart(_state_to_keep())
	else:
		_simulation.place(_model_pose())
		_simulation.roused.emit()


func _size() -> float:
	return global_basis.x.length()


func _is_evenly_scaled() -> bool:
	var sizes := global_basis.get_scale()
	return sizes.x > 0.0 and (sizes / sizes.x - Vector3.ONE).length() < SCALE_TOLERANCE


func _model_pose() -> Transform3D:
	return global_transform.translated_local(bundle._model.origin).orthonormalized()


func _gravity() -> Vector3:
	var space := get_world_3d().space
	var down: Vector3 = PhysicsServer3D.area_get_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR)
	return down * PhysicsServer3D.area_get_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY)


func _check(action: String, result: int) -> bool:
	if result != OK:
		push_error("%s: %s: %s." % [get_path(), action, _simulation.instance.describe(result)])
	return result == OK


func _finish(action: String, result: int) -> bool:
	_check(action, result)
	_world.catch_up(_simulation)
	return result == OK


func _follow_chunks() -> void:
	for node in _attachments.follow(_simulation):
		attachment_lost.emit(node)


func _on_noticed(signal_name: StringName, arguments: Array) -> void:
	if signal_name == &"sound" and sounds.get(arguments[0]):
		if not _voices:
			_voices = Voices.new()
			add_child(_voices, false, INTERNAL_MODE_BACK)
		_voices.play.call(sounds[arguments[0]], arguments[1], arguments[2], sound_bus)
	emit_signal.callv([signal_name] + arguments)
