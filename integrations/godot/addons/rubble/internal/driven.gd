# SPDX-License-Identifier: MIT
extends RefCounted
## How a body moves that a script or an animation drives, which Godot does not say.

const Bounds := preload("bounds.gd")

## A game may move it in each frame, and have fewer frames than steps.
const MOST_STEPS_BETWEEN_MOVES := 3

var velocity := Vector3.ZERO
## In its own space.
var bounds: AABB
## Where it was before its last move, and after.
var before: Transform3D
var place: Transform3D

var _is_known := false
var _steps_still := 0
var _last_speed := 0.0


## Call it in each step. Returns whether the body has moved.
func follow(body: PhysicsBody3D, seconds: float) -> bool:
	var now: Transform3D = PhysicsServer3D.body_get_state(body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM)
	_steps_still += 1
	if not _is_known or now == place:
		_is_known = true
		place = now
		return false
	if _steps_still > MOST_STEPS_BETWEEN_MOVES or not bounds.has_surface():
		bounds = Bounds.of(body)
		_last_speed = 0.0
		_steps_still = 1
	before = place
	place = now
	var found := (place * bounds.get_center() - before * bounds.get_center()) / (seconds * _steps_still)
	# One jump is no motion, so it goes no faster than it did in the move before.
	velocity = found.limit_length(_last_speed)
	_last_speed = found.length()
	_steps_still = 0
	return true
