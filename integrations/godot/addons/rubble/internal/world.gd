# SPDX-License-Identifier: MIT
extends RefCounted
## Steps the runtime's world of one physics space, and passes on what it has to tell the nodes. It lasts as long as one
## of them is in the tree. The nodes of a network session have a world to themselves.

## Asks each node to see whether it has been moved in this frame.
signal moved
signal stepping

const Driven := preload("driven.gd")
const Impacts := preload("impacts.gd")
const Level := preload("level.gd")
const Session := preload("session.gd")

const BUDGET_SETTING := "rubble/debris/most_bodies"
const DEFAULT_BUDGET := 1000
## In metres from what has gone: how far away the centre of a body that slept on it may be.
const WAKING_DISTANCE := 2.0

static var _worlds: Array[WeakRef]

var runtime := RubbleWorld.new()
var level: Level
var session: Session
## A node has found that it was moved before Godot told it, and others may have been moved with it.
var has_untold_moves := false

var _tree: SceneTree
var _space: RID
var _impacts := Impacts.new(runtime)
var _rigid_bodies: Dictionary[RigidBody3D, bool]
## Those that a script or an animation may move: frozen rigid bodies too.
var _driven: Dictionary[PhysicsBody3D, Driven]
var _last_step := -1
var _is_behind := false


static func find_all(space: RID) -> Array[RefCounted]:
	_worlds.assign(_worlds.filter(func(world: WeakRef) -> bool: return world.get_ref() != null))
	var found: Array[RefCounted] = []
	for world in _worlds:
		if world.get_ref()._space == space:
			found.append(world.get_ref())
	return found


func _init(tree: SceneTree, space: RID, of_session: Session) -> void:
	_tree = tree
	_space = space
	session = of_session
	level = Level.new(space)
	_worlds.append(weakref(self))
	var is_jolt := PhysicsServer3D.space_get_direct_state(space).get_class().begins_with("Jolt")
	var peer := session.peer if session else 0
	var peer_count := session.peer_count if session else 1
	var path := level.path.get_instance_id()
	runtime.create(space, is_jolt, peer, peer_count, level.touches, level.shields, Level.mass_of, path)
	_configure()
	tree.physics_frame.connect(_step)
	tree.node_added.connect(_on_node_added)
	tree.node_removed.connect(_on_node_removed)
	for body in tree.root.find_children("*", "PhysicsBody3D", true, false):
		_on_node_added(body)


## Follows a call of the game's. Bodies cannot be changed while the engine reports on them, which is when it emits
## signals such as body_entered. The step that follows then does it.
func catch_up() -> void:
	if _may_change_bodies():
		apply_events()


## For a call that moves nothing, and may come for a hundred chunks in a row. Static bodies change once for them all.
func catch_up_soon() -> void:
	if not _may_change_bodies():
		return
	runtime.take_events()
	if not _is_behind:
		_is_behind = true
		apply_events.call_deferred()
	_tell_nodes()


func apply_events() -> void:
	var _kept := self
	_is_behind = false
	runtime.apply_events()
	wake_sleepers()
	_tell_nodes()


func _may_change_bodies() -> bool:
	return not Engine.is_in_physics_frame() or _last_step == Engine.get_physics_frames()


func _tell_nodes() -> void:
	for notice: Array in runtime.take_notices():
		var id: int = notice[0]
		var type: int = notice[1]
		var node: Destructible3D = instance_from_id(id)
		if node:
			node._notice(type, notice.slice(2))
	for id in runtime.take_changed_nodes():
		var node: Destructible3D = instance_from_id(id)
		if node:
			node._show_changes()
	var cues := runtime.take_cues()
	if not cues.is_empty():
		_tree.call_group(&"_rubble_effects", &"_take_cues", cues)


## Jolt lets a body sleep on in mid-air when the shape under it goes.
func wake_sleepers() -> void:
	var vacated := runtime.take_vacated()
	if not vacated.has_surface():
		return
	vacated = vacated.grow(WAKING_DISTANCE)
	for body in _rigid_bodies:
		if body.sleeping and body.is_inside_tree() and vacated.has_point(body.global_position):
			body.sleeping = false


func _configure() -> void:
	var down: Vector3 = PhysicsServer3D.area_get_param(_space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR)
	var gravity: float = PhysicsServer3D.area_get_param(_space, PhysicsServer3D.AREA_PARAM_GRAVITY)
	var budget: int = ProjectSettings.get_setting(BUDGET_SETTING, DEFAULT_BUDGET)
	runtime.configure(down * gravity, budget)


func _step() -> void:
	_last_step = Engine.get_physics_frames()
	if _tree.paused:
		return
	# A signal's handler may free the last node, and with it this.
	var _kept := self
	_configure()
	if has_untold_moves:
		has_untold_moves = false
		moved.emit()
	stepping.emit()
	level.rejoin_where_changed()
	runtime.step(_tree.root.get_physics_process_delta_time())
	apply_events()
	# After every script's _physics_process, which may launch things.
	if not _rigid_bodies.is_empty() or not _driven.is_empty():
		_look_ahead.call_deferred()


func _look_ahead() -> void:
	var _kept := self
	var seconds := _tree.root.get_physics_process_delta_time()
	for body in _rigid_bodies:
		if not body.freeze:
			_driven.erase(body)
			_impacts.sweep(body, seconds)
		elif not _driven.has(body):
			_driven[body] = Driven.new()
	for body in _driven:
		_impacts.sweep_driven(body, _driven[body], seconds)
	apply_events()


func _on_node_added(node: Node) -> void:
	var body := node as RigidBody3D
	var thing: Node3D = node if node is PhysicsBody3D else Level.owner_of(node)
	if not thing or not thing.is_inside_tree() or thing.get_world_3d().space != _space:
		return
	if node is AnimatableBody3D or node is CharacterBody3D:
		_driven[node as PhysicsBody3D] = Driven.new()
	if body:
		_rigid_bodies[body] = true
	elif Level.owner_of(node):
		level.note_added(thing)


func _on_node_removed(node: Node) -> void:
	if node is RigidBody3D:
		_rigid_bodies.erase(node)
	if node is PhysicsBody3D:
		_driven.erase(node)
	var thing := Level.owner_of(node)
	if thing:
		runtime.wake(thing.get_instance_id())
		level.note_removed(thing)
