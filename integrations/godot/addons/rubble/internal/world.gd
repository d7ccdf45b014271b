# SPDX-License-Identifier: MIT
extends RefCounted
## What the destructibles of one physics space have in common: the step, the debris budget, and debris that lies on
## another's chunks. It lasts as long as one of them is in the tree.

## Asks each node to see whether it has been moved in this frame.
signal moved

const Contacts := preload("contacts.gd")
const Impacts := preload("impacts.gd")
const Simulation := preload("simulation.gd")

const BUDGET_SETTING := "rubble/debris/most_bodies"
const DEFAULT_BUDGET := 1000
## In metres from a destructible's bounds: how far away the centre of a body that sleeps on it may be.
const WAKING_DISTANCE := 2.0

var _tree: SceneTree
var _space: RID
## The simulation that each rigid or static body belongs to.
var _owners: Dictionary[RID, Simulation]
var _impacts := Impacts.new(_owners)
var _contacts := Contacts.new(_owners)
## By the instance id of each one's RubbleInstance, which is how the extension is told of them.
var _simulations: Dictionary[int, Simulation]
var _busy: Dictionary[int, Simulation]
var _rigid_bodies: Dictionary[RigidBody3D, bool]
var _last_step := -1


func _init(tree: SceneTree, space: RID) -> void:
	_tree = tree
	_space = space
	_contacts.support_lost.connect(_wake_debris_on)
	tree.physics_frame.connect(_on_physics_frame)
	tree.node_added.connect(_on_node_added)
	tree.node_removed.connect(_on_node_removed)
	for body in tree.root.find_children("*", "RigidBody3D", true, false):
		_on_node_added(body)


func add(simulation: Simulation) -> void:
	var id := simulation.instance.get_instance_id()
	_simulations[id] = simulation
	_owners[simulation.static_body.rid] = simulation
	simulation.report_contacts = _contacts.report
	simulation.roused.connect(_rouse.bind(id))
	simulation.body_added.connect(_on_body_added.bind(id))
	simulation.body_removed.connect(_on_body_removed)
	simulation.shapes_lost.connect(_wake_sleepers.bind(id))
	simulation.static_body.support_lost.connect(_wake_debris_on)


func remove(simulation: Simulation) -> void:
	simulation.leave_engine()
	simulation.shapes_lost.emit()
	_owners.erase(simulation.static_body.rid)
	_simulations.erase(simulation.instance.get_instance_id())
	_busy.erase(simulation.instance.get_instance_id())


func get_simulations() -> Array[Simulation]:
	return _simulations.values()


func detonate(simulations: Array[Simulation], centre: Vector3, force: float, radius: float) -> void:
	if simulations.is_empty():
		return
	var ids := PackedInt64Array()
	for simulation in simulations:
		ids.append(simulation.instance.get_instance_id())
	var result := simulations[0].instance.detonate(ids, centre, force, radius)
	if result != OK:
		push_error("Destructible3D.explode: %s." % simulations[0].instance.describe(result))
	for simulation in simulations:
		catch_up(simulation)


## Follows a call of the game's. Bodies cannot be changed while the engine reports on them, which is when it emits
## signals such as body_entered. The step that follows then does it.
func catch_up(simulation: Simulation) -> void:
	simulation.roused.emit()
	if not Engine.is_in_physics_frame() or _last_step == Engine.get_physics_frames():
		simulation.apply_events()


func _on_physics_frame() -> void:
	_last_step = Engine.get_physics_frames()
	# After every script's _physics_process, which may launch things.
	if not _tree.paused and not (_busy.is_empty() and _rigid_bodies.is_empty()):
		_step.call_deferred()


func _step() -> void:
	var seconds := _tree.root.get_physics_process_delta_time()
	_impacts.forget_old_impacts()
	for body: Variant in _rigid_bodies.keys():
		if is_instance_valid(body):
			var rigid_body: RigidBody3D = body
			if not rigid_body.freeze:
				_impacts.sweep(rigid_body, seconds)

	var has_new_debris := false
	for id: int in _busy.keys():
		var simulation: Simulation = _busy.get(id)
		_busy.erase(id)
		if simulation and simulation.step(seconds):
			_rouse(id)
		if simulation and simulation.has_new_debris:
			simulation.has_new_debris = false
			has_new_debris = true
	if has_new_debris:
		_limit_debris()


func _limit_debris() -> void:
	var budget: int = ProjectSettings.get_setting(BUDGET_SETTING, DEFAULT_BUDGET)
	var with_debris: Array[Simulation] = []
	var ids := PackedInt64Array()
	var count := 0
	for id in _simulations:
		if not _simulations[id].bodies.is_empty():
			with_debris.append(_simulations[id])
			ids.append(id)
			count += _simulations[id].bodies.size()
	if count <= budget:
		return
	with_debris[0].instance.limit_debris(ids, maxi(budget, 0))
	for simulation in with_debris:
		catch_up(simulation)


func _rouse(id: int) -> void:
	if _simulations.has(id):
		_busy[id] = _simulations[id]


func _wake_debris_on(support: int) -> void:
	for id in _simulations:
		if not _simulations[id].bodies.is_empty():
			_simulations[id].instance.wake(support)
			_rouse(id)


## Jolt lets a body sleep on in mid-air when the shape under it goes.
func _wake_sleepers(id: int) -> void:
	if not _simulations.has(id):
		return
	_simulations[id].wake_debris()
	var bounds := _simulations[id].get_bounds().grow(WAKING_DISTANCE)
	for body in _rigid_bodies:
		if body.sleeping and body.is_inside_tree() and bounds.has_point(body.global_position):
			body.sleeping = false


func _on_body_added(rid: RID, id: int) -> void:
	_owners[rid] = _simulations[id]


func _on_body_removed(rid: RID) -> void:
	_owners.erase(rid)


func _on_node_added(node: Node) -> void:
	var body := node as RigidBody3D
	if body and body.is_inside_tree() and body.get_world_3d().space == _space:
		_rigid_bodies[body] = true


func _on_node_removed(node: Node) -> void:
	if node is RigidBody3D:
		_rigid_bodies.erase(node)
