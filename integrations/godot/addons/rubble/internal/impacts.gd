# SPDX-License-Identifier: MIT
extends RefCounted
## Finds where a game's bodies will strike a destructible in the coming step, and where its props will strike.
##
## Looking ahead needs no set-up on those bodies, and costs nothing for a building that stands untouched. What gives way
## is gone before the engine can bounce anything off it, and a fast body cannot skip a thin pane.

const Bounds := preload("bounds.gd")
const Driven := preload("driven.gd")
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
		if not _meets(rid, state.transform, state.linear_velocity * seconds * REACH, passed):
			return
		var change := _strike(body, state.linear_velocity, AABB())
		if change.is_finite():
			body.linear_velocity = state.linear_velocity + change
		else:
			passed.append(_result.get_collider_rid())


## For a body that the engine does not move. Nothing stops it, so it may be inside what it strikes already.
func sweep_driven(body: PhysicsBody3D, driven: Driven, seconds: float) -> void:
	if not driven.follow(body, seconds) or driven.velocity.length() < LEAST_SPEED:
		return
	var last_move := driven.velocity * seconds
	var from := driven.place.translated(-last_move)
	# A character stops short of a wall by itself, and only what it has been put into is struck.
	var character := body as CharacterBody3D
	if character and character.get_position_delta().is_equal_approx(driven.place.origin - driven.before.origin):
		return
	var motion := last_move if character else last_move * (1.0 + REACH)
	var passed: Array[RID] = []
	for attempt in MOST_SWEEPS:
		if not _meets(body.get_rid(), from, motion, passed):
			return
		var grazes := character and -_result.get_remainder().dot(_result.get_collision_normal()) < CLEARANCE
		if grazes or not _strike(body, driven.velocity, driven.bounds).is_finite():
			passed.append(_result.get_collider_rid())


func _meets(rid: RID, from: Transform3D, motion: Vector3, passed: Array[RID]) -> bool:
	_parameters.from = from
	_parameters.motion = motion
	_parameters.exclude_bodies = passed
	return PhysicsServer3D.body_test_motion(rid, _parameters, _result)


## Reports the collision in _result. Returns what to add to the body's velocity, if what it struck has given way.
## [param bounds] are the body's own, or empty if they are not known.
func _strike(body: PhysicsBody3D, velocity: Vector3, bounds: AABB) -> Vector3:
	var struck := _result.get_collider_rid()
	var normal := _result.get_collision_normal()
	var speed := normal.dot(_result.get_collider_velocity() - velocity)
	var is_prop := _runtime.has_body(body.get_rid())
	var thing := _result.get_collider_id() if is_prop else body.get_instance_id()
	var mass := 0.0 if is_prop and _runtime.has_body(struck) else Level.mass_of(thing)
	if speed <= 0.0 or mass < 0.0 or not (is_prop or _runtime.has_body(struck)):
		return Vector3.INF
	if not is_prop and not bounds.has_surface():
		bounds = Bounds.of(body)
	var travel := _result.get_travel()
	var box := _parameters.from.translated_local(bounds.get_center()).translated(travel).orthonormalized()
	if not is_prop and speed >= LEAST_SPEED:
		bounds = bounds.grow(CLEARANCE)
		var down := body.get_gravity().normalized()
		if _rides_on_a_destructible(body.get_rid(), down):
			box.origin -= down * CLEARANCE
	return _runtime.strike(
		body.get_rid(), struck, _result.get_collider_shape(), _result.get_collision_point(), travel, normal, speed,
		not _is_ours(body), thing, mass, box, bounds.size / 2.0
	)


func _rides_on_a_destructible(rid: RID, down: Vector3) -> bool:
	var drop := PhysicsTestMotionParameters3D.new()
	var floor_hit := PhysicsTestMotionResult3D.new()
	drop.from = _parameters.from
	drop.motion = down * CLEARANCE
	return PhysicsServer3D.body_test_motion(rid, drop, floor_hit) and _runtime.has_body(floor_hit.get_collider_rid())


## One peer reports each collision: the one with authority over the body.
static func _is_ours(body: Node) -> bool:
	var peer := body.multiplayer.multiplayer_peer
	var is_connected_now := peer and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	return not is_connected_now or body.is_multiplayer_authority()
