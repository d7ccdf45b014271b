# SPDX-License-Identifier: MIT
class_name RubbleProp
extends RigidBody3D
## A whole prop or movable part of a [Destructible3D], which makes it and is its parent.
##
## Push it, throw it or hang it on a joint like any other body. Its origin is its centre of mass. It is freed when it
## breaks.

## Set by the [Destructible3D].
var _on_step: Callable


func _integrate_forces(state: PhysicsDirectBodyState3D) -> void:
	if _on_step.is_valid():
		_on_step.call(state)
