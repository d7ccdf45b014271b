# SPDX-License-Identifier: MIT
extends RefCounted
## Finds where a game's rigid bodies will strike a destructible in the coming step, and where its props will strike.
##
## Looking ahead needs no set-up on those bodies, and costs nothing for a building that stands untouched. What gives way
## is gone before the engine can bounce anything off it, and a fast body cannot skip a thin pane.

const Simulation := preload("simulation.gd")

## In m/s. Anything slower is resting or sliding.
const LEAST_SPEED := 1.0
## Things that one body may meet in a step, the floor included.
const MOST_SWEEPS := 4
## Of a step's motion. Jolt stops a body a little before it touches.
const REACH := 1.25
## An engine may take this many steps to turn a body round, and that is still one impact.
const STEPS_OF_AN_IMPACT := 3

var _simulations: Dictionary[RID, Simulation]
var _parameters := PhysicsTestMotionParameters3D.new()
var _result := PhysicsTestMotionResult3D.new()
## From the ids of two bodies to the step in which they met.
var _recent: Dictionary[Vector2i, int]


## [param simulations] is kept up to date, with the one that each rigid or static body belongs to.
func _init(simulations: Dictionary[RID, Simulation]) -> void:
	_simulations = simulations


func forget_old_impacts() -> void:
	for pair: Vector2i in _recent.keys():
		if Engine.get_physics_frames() >= _recent[pair] + STEPS_OF_AN_IMPACT:
			_recent.erase(pair)


func sweep(body: RigidBody3D, seconds: float) -> void:
	var rid := body.get_rid()
	var passed: Array[RID] = []
	for attempt in MOST_SWEEPS:
		var state := PhysicsServer3D.body_get_direct_state(rid) if body.is_inside_tree() else null
		if not state or state.linear_velocity.length() < LEAST_SPEED:
			return
		_parameters.from = state.transform
		_parameters.motion = state.linear_velocity * seconds * REACH
		_parameters.exclude_bodies = passed
		if not PhysicsServer3D.body_test_motion(rid, _parameters, _result):
			return
		var other := _result.get_collider_rid()
		if not _strike(body, state):
			passed.append(other)


## Reports the collision in _result. Returns whether the body goes through.
func _strike(body: RigidBody3D, state: PhysicsDirectBodyState3D) -> bool:
	var other := _result.get_collider_rid()
	var target: Simulation = _simulations.get(other)
	var thrower: Simulation = _simulations.get(body.get_rid())
	var normal := _result.get_collision_normal()
	var speed := normal.dot(_result.get_collider_velocity() - state.linear_velocity)
	var ids := Vector2i(hash(body.get_rid()), hash(other))
	var pair := Vector2i(mini(ids.x, ids.y), maxi(ids.x, ids.y))
	if not (target or thrower) or speed < LEAST_SPEED or _recent.has(pair):
		return false

	var point := _result.get_collision_point()
	var own_point := point - _result.get_travel()
	var impulse := normal * speed / (1.0 / body.mass + _inverse_mass(other))
	if target:
		var chunk := target.chunk_at(other, _result.get_collider_shape(), point)
		var cause := Simulation.Cause.STRUCK if _is_ours(body) else Simulation.Cause.HARMLESS
		var kept := target.strike(chunk, point, -impulse, _radius(body), body, cause)
		if not kept.is_empty():
			body.linear_velocity = kept.velocity
			body.angular_velocity = kept.spin
			return true
	_recent[pair] = Engine.get_physics_frames()
	if thrower and _simulations.has(body.get_rid()):
		var cause := Simulation.Cause.THROWN if _is_ours(body) else Simulation.Cause.HARMLESS
		thrower.report_impact(thrower.chunk_at(body.get_rid(), -1, own_point), own_point, impulse, cause)
	return false


## One peer reports each collision: the one with authority over the body.
static func _is_ours(body: Node) -> bool:
	var peer := body.multiplayer.multiplayer_peer
	var is_connected_now := peer and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	return not is_connected_now or body.is_multiplayer_authority()


static func _inverse_mass(rid: RID) -> float:
	if PhysicsServer3D.body_get_mode(rid) < PhysicsServer3D.BODY_MODE_RIGID:
		return 0.0
	return 1.0 / PhysicsServer3D.body_get_param(rid, PhysicsServer3D.BODY_PARAM_MASS)


## Of the hole that the body needs.
static func _radius(body: RigidBody3D) -> float:
	var bounds := AABB()
	for owner in body.get_shape_owners():
		for index in body.shape_owner_get_shape_count(owner):
			var outline := body.shape_owner_get_shape(owner, index).get_debug_mesh()
			bounds = bounds.merge(body.shape_owner_get_transform(owner) * outline.get_aabb())
	return bounds.size.length() / 2.0
