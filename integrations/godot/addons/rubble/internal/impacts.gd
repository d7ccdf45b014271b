# SPDX-License-Identifier: MIT
extends RefCounted
## Finds where a game's rigid bodies will strike a destructible in the coming step, and where its props will strike.
##
## Looking ahead needs no set-up on those bodies, and costs nothing for a building that stands untouched. What gives way
## is gone before the engine can bounce anything off it, and a fast body cannot skip a thin pane.

const Bounds := preload("bounds.gd")
const Level := preload("level.gd")

## In m/s. A slower body is not swept.
const LEAST_SPEED := 1.0
## Things that one body may meet in a step, the floor included.
const MOST_SWEEPS := 8
## Of a step's motion. Jolt stops a body a little before it touches.
const REACH := 1.25
## In metres round a body, for the hole that it needs. The engine would stop it on a rim that it only grazes.
const CLEARANCE := 0.04

var _runtime: RubbleWorld
var _parameters := PhysicsTestMotionParameters3D.new()
var _result := PhysicsTestMotionResult3D.new()


func _init(runtime: RubbleWorld) -> void:
	_runtime = runtime


func sweep(body: RigidBody3D, seconds: float) -> void:
	var rid := body.get_rid()
	var passed: Array[RID] = []
	for attempt in MOST_SWEEPS:
		var has_broken := body is RubbleProp and not _runtime.has_body(rid)
		var state := PhysicsServer3D.body_get_direct_state(rid)
		if has_broken or not state or state.linear_velocity.length() < LEAST_SPEED:
			return
		_parameters.from = state.transform
		_parameters.motion = state.linear_velocity * seconds * REACH
		_parameters.exclude_bodies = passed
		if not PhysicsServer3D.body_test_motion(rid, _parameters, _result):
			return
		var change := _strike(body, state)
		if change.is_finite():
			body.linear_velocity = state.linear_velocity + change
		else:
			passed.append(_result.get_collider_rid())


## Reports the collision in _result. Returns what to add to the body's velocity, if what it struck has given way.
func _strike(body: RigidBody3D, state: PhysicsDirectBodyState3D) -> Vector3:
	var struck := _result.get_collider_rid()
	var normal := _result.get_collision_normal()
	var speed := normal.dot(_result.get_collider_velocity() - state.linear_velocity)
	var is_prop := _runtime.has_body(body.get_rid())
	var thing := _result.get_collider_id() if is_prop else body.get_instance_id()
	var mass := 0.0 if is_prop and _runtime.has_body(struck) else Level.mass_of(thing)
	if speed <= 0.0 or mass < 0.0 or not (is_prop or _runtime.has_body(struck)):
		return Vector3.INF
	var bounds := AABB() if is_prop else Bounds.of(body)
	var travel := _result.get_travel()
	var box := state.transform.translated_local(bounds.get_center()).translated(travel).orthonormalized()
	if not is_prop and speed >= LEAST_SPEED:
		bounds = bounds.grow(CLEARANCE)
		if _rides_on_a_destructible(body.get_rid(), state):
			box.origin -= state.total_gravity.normalized() * CLEARANCE
	return _runtime.strike(
		body.get_rid(), struck, _result.get_collider_shape(), _result.get_collision_point(), travel, normal, speed,
		not _is_ours(body), thing, mass, box, bounds.size / 2.0
	)


func _rides_on_a_destructible(rid: RID, state: PhysicsDirectBodyState3D) -> bool:
	var drop := PhysicsTestMotionParameters3D.new()
	var floor_hit := PhysicsTestMotionResult3D.new()
	drop.from = state.transform
	drop.motion = state.total_gravity.normalized() * CLEARANCE
	return PhysicsServer3D.body_test_motion(rid, drop, floor_hit) and _runtime.has_body(floor_hit.get_collider_rid())


## One peer reports each collision: the one with authority over the body.
static func _is_ours(body: Node) -> bool:
	var peer := body.multiplayer.multiplayer_peer
	var is_connected_now := peer and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	return not is_connected_now or body.is_multiplayer_authority()
