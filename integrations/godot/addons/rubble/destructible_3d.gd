# SPDX-License-Identifier: MIT
@tool
@icon("icon.svg")
class_name Destructible3D
extends Node3D
## A model that breaks under bullets, blasts, impacts and its own weight.
##
## Set [member bundle] and add the node to a scene. It draws and collides by itself, and rigid bodies that fly into it
## do damage. It is held up by the destructibles and static bodies that it touches. Points and directions are global. It
## can be moved, turned, stretched and mirrored.

## Something to play. Streams in [member sounds] are played already. [param volume] is from 0 to 1.
signal sound(clip: String, position: Vector3, volume: float)
## A chunk lost health and did not break. [param share] is how much it has lost so far, from 0 to 1.
signal chunk_damaged(chunk: int, position: Vector3, share: float)
signal chunk_broken(chunk: int, position: Vector3)
## A chunk lost chips, whose middle was at [param position].
signal chipped(chunk: int, position: Vector3)
## Chunks that hold together have lost their support, or have split from others as they fell.
signal island_fell(chunks: PackedInt32Array, position: Vector3)
signal cracked(part: String)
## What stands or lies as cover in this box has changed, and is now at rest. It is where to bake navigation again.
signal settled(bounds: AABB)
## A prop or movable part has become a rigid body: on entering the tree, after a reset or a load, and when a third or
## more of it is left after a break.
signal prop_spawned(prop: RubbleProp)
## The chunk that [param node] was attached to is gone, or the chip of it that was nearest.
signal attachment_lost(node: Node3D)

const Attachments := preload("internal/attachments.gd")
const Lightmap := preload("internal/lightmap.gd")
const Look := preload("internal/look.gd")
const Navigation := preload("internal/navigation.gd")
const Placement := preload("internal/placement.gd")
const Props := preload("internal/props.gd")
const Readiness := preload("internal/readiness.gd")
const Session := preload("internal/session.gd")
const Voices := preload("internal/voices.gd")
const World := preload("internal/world.gd")

const MATERIAL_PREFIX := "material_overrides/"
const SOUND_PREFIX := "sounds/"
## A sturdiness under which no bond fails.
const UNFAILING := 1e9
const SIGNALS: Dictionary[int, StringName] = {
	RubbleWorld.EVENT_SOUND: &"sound",
	RubbleWorld.EVENT_DAMAGE: &"chunk_damaged",
	RubbleWorld.EVENT_BREAK: &"chunk_broken",
	RubbleWorld.EVENT_FALL: &"island_fell",
	RubbleWorld.EVENT_CRACK: &"cracked",
	RubbleWorld.EVENT_CHIP: &"chipped",
	RubbleWorld.EVENT_SETTLED: &"settled",
}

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
## Whether it is held by the destructibles and static bodies that it touches. If not, its baked anchors hold it.
@export var joins := true:
	set(value):
		joins = value
		_apply_settings()
## Multiplies what it takes to damage it, by any means.
@export_range(0.05, 20.0, 0.05, "exp", "or_greater") var toughness := 1.0:
	set(value):
		toughness = value
		_apply_settings()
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
## Above 1 the model bears more damage before it collapses, and below 1 less. As placed, it always stands.
@export_range(0.05, 20.0, 0.05, "exp", "or_greater") var sturdiness := 1.0:
	set(value):
		sturdiness = value
		_apply_settings()
## Multiplies how long small debris stays. 0 keeps it until the debris budget needs the room.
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

## The layers of debris that is smaller than cover. What does not have them in its mask, such as a stock character,
## goes through it and pushes it aside. It is in navigation meshes only if it shares one with [member collision_layer].
@export_flags_3d_physics var debris_layer := 1 << 31:
	set(value):
		debris_layer = value
		_apply_settings()

## As [member GeometryInstance3D.gi_mode]. A static model with a second set of UVs is baked into lightmaps.
@export var gi_mode := GeometryInstance3D.GI_MODE_STATIC:
	set(value):
		gi_mode = value
		_apply_settings()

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
var _instance: RubbleInstance
var _placement: Placement
## The nearest ancestor that is a physics body, such as a vehicle.
var _carrier: PhysicsBody3D
var _look: Look
var _lightmap: Lightmap
var _navigation: Navigation
var _readiness: Readiness
var _voices: Voices
var _props := Props.new()
var _attachments := Attachments.new()
## The last transform that was looked at, usable or not.
var _seen_at: Transform3D
## The state to start from: kept while the node is outside the tree.
var _kept_state: PackedByteArray
## In the runtime. -1 is the next that is free.
var _id := -1


## The destructible that a ray or shape query has met, given its collider, or null.
static func from_collider(collider: Object) -> Destructible3D:
	var prop := collider as RubbleProp
	return (prop._destructible if prop else collider) as Destructible3D


## A blast on every destructible in [param world]. Static bodies shield from it, and so does what outlasts it.
static func explode_all(world: World3D, centre: Vector3, force: float, radius: float) -> void:
	for shared: World in World.find_all(world.space):
		shared.moved.emit()
		var result := shared.runtime.explode(centre, force, radius)
		if result != OK:
			push_error("Destructible3D.explode_all: %s." % shared.runtime.describe(result))
		shared.catch_up()


## A bullet at [param point], with an [param impulse] in N s and an [param energy] in joules. It harms only chunks that
## were baked for bullets, and sounds and pushes on any. It knocks out chips as deep as its energy reaches.
func shoot(point: Vector3, impulse: Vector3, energy: float) -> void:
	var chunk := get_chunk_at(point) if _can_be_hit("shoot", point) else -1
	if chunk >= 0:
		_finish("shoot", _instance.shoot(chunk, point, impulse, energy))


## A blast on this destructible alone. Its [param force], in newtons, fades to nothing at [param radius].
func explode(centre: Vector3, force: float, radius: float) -> void:
	if _can_be_hit("explode", centre):
		_finish("explode", _instance.explode(centre, force, radius))


## A blow from something that is no [RigidBody3D], such as a hammer or a character. The harder the [param impulse], in
## N s, the further the damage reaches.
func strike(point: Vector3, impulse: Vector3) -> void:
	var chunk := get_chunk_at(point) if _can_be_hit("strike", point + impulse) else -1
	if chunk >= 0:
		_finish("strike", _instance.strike(chunk, point, impulse))


## Takes [param energy] joules from a chunk's health with no push, as fire would. [constant @GDScript.INF] breaks it.
func damage_chunk(chunk: int, energy: float) -> void:
	if _is_in_play():
		_check("damage_chunk", _instance.damage(chunk, energy))
		_world.catch_up_soon()


## Puts a lasting [param force], in newtons, on a standing chunk, in place of its last one. Zero takes it off.
func set_load(chunk: int, point: Vector3, force: Vector3) -> void:
	if _is_in_play():
		_finish("set_load", _instance.set_load(chunk, point, force))


## Makes it whole again.
func reset() -> void:
	_kept_state = []
	if _is_in_play():
		_finish("reset", _instance.reset())


## Looks again for what holds it. Call this after you move or reshape a static body that it touches, or should touch.
func update_joins() -> void:
	if _is_in_play():
		_instance.place_again()


## The number of chunks that are still in place. A whole prop is loose, and has none.
func get_standing_count() -> int:
	if _instance:
		return _instance.count_standing()
	return bundle.get_chunk_count() if bundle else 0


## Whether nothing of it moves, and no more is about to fall.
func is_at_rest() -> bool:
	return not _instance or _instance.is_at_rest()


## The rigid bodies of its props and movable parts.
func get_props() -> Array[RubbleProp]:
	if _is_in_play():
		_update_props()
	return _props.nodes.duplicate()


## The chunk whose surface is nearest to [param point], or -1 if none is left.
func get_chunk_at(point: Vector3) -> int:
	return _instance.find_chunk(point, RID(), -1) if _is_in_play() else -1


## The chunk that a result of [method PhysicsDirectSpaceState3D.intersect_ray] has met.
func get_chunk_from_ray(hit: Dictionary) -> int:
	if hit.is_empty() or not _is_in_play():
		return -1
	var rid: RID = hit.rid
	var shape: int = hit.shape
	var point: Vector3 = hit.position
	return _instance.find_chunk(point, rid, shape)


## Where a chunk's centre of mass is, and how it is turned.
func get_chunk_transform(chunk: int) -> Transform3D:
	return _instance.get_pose(chunk) if _is_in_play() else Transform3D()


func is_chunk_standing(chunk: int) -> bool:
	return _is_in_play() and _instance.get_body(chunk) == RubbleWorld.STANDING


## What a chunk is made of at [param point], such as [code]"brick"[/code]: for the choice of dust and decals.
func get_surface_at(chunk: int, point: Vector3) -> String:
	if not _is_in_play():
		return ""
	return bundle._model.tables.get_material(_instance.get_material_at(chunk, point)).surface


## The [code]position[/code], [code]normal[/code] and signed [code]distance[/code] of the nearest spot on a chunk's
## colliders. Empty if the chunk is gone.
func get_closest_point(chunk: int, point: Vector3) -> Dictionary:
	return _instance.closest_point(chunk, point) if _is_in_play() else {}


## Keeps [param node] where it now is on a chunk, wherever that goes. It can have any parent.
func attach(node: Node3D, chunk: int) -> void:
	if _is_in_play():
		_attachments.add(node, chunk, _instance)


func detach(node: Node3D) -> void:
	_attachments.remove(node)


## Its damage and debris, for [method load_state].
func save_state() -> PackedByteArray:
	return _instance.write_snapshot() if _is_in_play() else _kept_state


## Replaces its state with a saved one of the same bake. After an error nothing has changed.
func load_state(state: PackedByteArray) -> Error:
	if not is_inside_tree():
		_kept_state = state
		return OK
	if not _is_in_play():
		return ERR_UNCONFIGURED
	return OK if _finish("load_state", _instance.load(state)) else ERR_INVALID_DATA


## For [LightmapGI], which asks any node for meshes and their transforms.
func get_bake_meshes() -> Array:
	if not _look or not bundle._model.has_lightmap_uvs or gi_mode != GeometryInstance3D.GI_MODE_STATIC:
		return []
	var mesh: ArrayMesh = bundle._model.get_whole_mesh().duplicate()
	mesh.lightmap_size_hint = Lightmap.size_for(global_transform * bundle.get_faces())
	for surface in mesh.get_surface_count():
		var material: Material = material_overrides.get(mesh.surface_get_material(surface).resource_name)
		if material:
			mesh.surface_set_material(surface, material)
	return [mesh, Transform3D(Basis(), bundle._model.origin)]


## For [LightmapGI], as it hands out the light that it has baked.
func get_bake_mesh_instance(_index: int) -> RID:
	_lightmap = Lightmap.new(self)
	if not _look:
		return RID()
	_look.lightmap = _lightmap
	return _look.get_instance()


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
	if is_inside_tree() and not Placement.problem_with(global_transform).is_empty():
		return [Placement.problem_with(global_transform)]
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


func _start() -> void:
	if not bundle or not bundle.problem.is_empty():
		return
	_seen_at = global_transform
	_look = Look.new(bundle._model)
	add_child(_look, false, INTERNAL_MODE_FRONT)
	_look.lightmap = _lightmap
	if _lightmap:
		_lightmap.apply(_look)
	_navigation = Navigation.share()
	if not Engine.is_editor_hint():
		_start_instance()
	_apply_settings()
	if not _instance:
		return
	if not _kept_state.is_empty():
		_check("load_state", _instance.load(_kept_state))
	_kept_state = []
	if _world.session:
		_world.session.destructibles[_id] = self
		_world.session.started.emit(_id)
	_world.apply_events()


func _start_instance() -> void:
	var problem := Placement.problem_with(global_transform)
	if not problem.is_empty():
		push_error("%s cannot break or collide. %s" % [get_path(), problem])
		return
	var world := _find_world()
	var instance := RubbleInstance.new()
	_placement = Placement.new(global_transform, bundle._model.origin)
	_carrier = _find_carrier()
	_id = world.session.id_of(self) if world.session else -1
	var result := instance.create(
		world.runtime.get_instance_id(), bundle._model.tables.get_instance_id(), get_instance_id(),
		_carrier.get_rid() if _carrier else RID(), _id, _placement.pose, _placement.scale
	)
	if result != OK:
		push_error("%s cannot break or collide: %s." % [get_path(), world.runtime.describe(result)])
		return
	_world = world
	_instance = instance
	_readiness = Readiness.share(get_tree())
	_readiness.add(self)
	_world.moved.connect(_follow_transform)
	# The engine moves these just before the step, which asks what the node touches.
	if _carrier is RigidBody3D or _carrier is AnimatableBody3D:
		_world.stepping.connect(_follow_transform)
	_look.play(_instance, _placement)


func _find_world() -> World:
	var session: Session = Session.find(self)
	for world: World in World.find_all(get_world_3d().space):
		if world.session == session:
			return world
	return World.new(get_tree(), get_world_3d().space, session)


func _find_carrier() -> PhysicsBody3D:
	var ancestor := get_parent()
	while ancestor and ancestor is not PhysicsBody3D:
		ancestor = ancestor.get_parent()
	return ancestor


func _stop() -> void:
	var instance := _instance
	if instance:
		instance.destroy()
		_world.wake_sleepers()
		_world.level.remove(self)
		_readiness.remove(self)
		_world.moved.disconnect(_follow_transform)
		for listener: Callable in [_follow_transform, _rest_when_stopped]:
			if _world.stepping.is_connected(listener):
				_world.stepping.disconnect(listener)
		if _world.session:
			_world.session.destructibles.erase(_id)
	_instance = null
	_world = null
	_readiness = null
	_navigation = null
	if _look:
		_look.free()
		_look = null
	if instance:
		_props.free_lost(instance)


func _state_to_keep() -> PackedByteArray:
	return _instance.write_snapshot() if _instance and _instance.is_touched() else _kept_state


func _restart(state: PackedByteArray) -> void:
	_kept_state = state
	if is_inside_tree():
		_stop()
		_start()


func _leave_session() -> void:
	if _world and _world.session != Session.find(self):
		_restart(_state_to_keep())


func _on_bundle_changed() -> void:
	_restart([])
	notify_property_list_changed()
	update_configuration_warnings()
	update_gizmos()


func _apply_settings() -> void:
	if _look:
		_look.overrides = material_overrides
		_look.apply_overrides()
		_look.gi_mode = gi_mode
	if not _instance:
		return
	_world.level.add(self)
	for prop in _props.nodes:
		prop.collision_layer = collision_layer
		prop.collision_mask = _get_debris_mask()
	var result := _instance.configure(
		toughness, sturdiness if loads else UNFAILING, debris_lifetime_scale, joins, landings, collision_layer,
		debris_layer, collision_mask, _get_debris_mask()
	)
	_check("toughness, sturdiness or debris_lifetime_scale", result)


## What meets its own kind meets the small debris of that too.
func _get_debris_mask() -> int:
	return collision_mask | debris_layer if collision_mask & collision_layer else collision_mask


## Godot tells of a move only at the end of the frame, so each call looks for itself.
func _is_in_play() -> bool:
	if _world and global_transform != _seen_at:
		_world.has_untold_moves = true
	_follow_transform()
	return _instance != null


func _can_be_hit(action: String, point: Vector3) -> bool:
	if not is_inside_tree():
		push_error("Destructible3D.%s: the node is not in the tree." % action)
	elif not point.is_finite():
		push_error("%s: %s: a vector is not finite." % [get_path(), action])
	return point.is_finite() and _is_in_play()


func _follow_transform() -> void:
	if not _look or Engine.is_editor_hint() or global_transform == _seen_at:
		return
	var problem := Placement.problem_with(global_transform)
	var was_usable := Placement.problem_with(_seen_at).is_empty()
	_seen_at = global_transform
	if not problem.is_empty():
		if _instance and was_usable:
			push_error("%s stays where it was. %s" % [get_path(), problem])
			_look.follow_node(false)
	elif not _instance or not _placement.has_scale_of(global_transform):
		_restart(_state_to_keep())
	else:
		if not _placement.is_moving:
			_world.stepping.connect(_rest_when_stopped)
		_placement.move(global_transform, _carrier)
		_place()
		_look.follow_node(true)
		_follow_chunks()


func _rest_when_stopped() -> void:
	if _instance and _placement.is_moving and _placement.has_stopped():
		_world.stepping.disconnect(_rest_when_stopped)
		var was_carried := _placement.velocity != Vector3.ZERO or _placement.spin != Vector3.ZERO
		_placement.rest()
		if was_carried:
			_place()


func _place() -> void:
	var ahead := _placement.pose_ahead(_carrier)
	var result := _instance.place(_placement.pose, _placement.velocity, _placement.spin, _placement.is_smooth, ahead)
	_check("its transform", result)


func _check(action: String, result: int) -> bool:
	if result != OK:
		push_error("%s: %s: %s." % [get_path(), action, _world.runtime.describe(result)])
	return result == OK


func _finish(action: String, result: int) -> bool:
	_check(action, result)
	_world.catch_up()
	return result == OK


## [param arguments] are those of the event's signal, whose handlers may do anything.
func _notice(event: int, arguments: Array) -> void:
	if not _instance:
		return
	if event == RubbleWorld.EVENT_CLEAR:
		_look.forget()
		_attachments.lose_all()
		return
	if event == RubbleWorld.EVENT_CHIP:
		_attachments.note_chipped.call(arguments[0])
	if event == RubbleWorld.EVENT_SOUND and sounds.get(arguments[0]):
		if not _voices:
			_voices = Voices.new()
			add_child(_voices, false, INTERNAL_MODE_BACK)
		_voices.play.call(sounds[arguments[0]], arguments[1], arguments[2], sound_bus)
	emit_signal.callv([SIGNALS[event]] + arguments)


func _show_changes() -> void:
	if _instance:
		_look.update()
		_update_props()
	if _instance:
		_follow_chunks()


func _update_props() -> void:
	for prop in _props.update(self, _instance):
		prop_spawned.emit(prop)


func _follow_chunks() -> void:
	for node in _attachments.follow(_instance):
		if node.has_method(Attachments.OWN_CALLBACK):
			node.call(Attachments.OWN_CALLBACK)
		else:
			attachment_lost.emit(node)
