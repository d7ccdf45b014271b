# SPDX-License-Identifier: MIT
class_name RubbleProp
extends RigidBody3D
## A whole prop or movable part of a [Destructible3D], which makes it.
##
## Push it, throw it or hang it on a joint like any other body. Its origin is its centre of mass. It is freed when it
## breaks, and freeing it yourself takes it away until a reset.

## These are set by the [Destructible3D].
var _destructible: Node3D
var _on_step: Callable
var _on_freed: Callable


func _integrate_forces(state: PhysicsDirectBodyState3D) -> void:
	if _on_step.is_valid():
		_on_step.call(state)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _on_freed.is_valid():
		_on_freed.call()
