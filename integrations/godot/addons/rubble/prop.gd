# SPDX-License-Identifier: MIT
class_name RubbleProp
extends RigidBody3D
## A prop or movable part of a [Destructible3D], which makes it.
##
## Push it, throw it or hang it on a joint like any other body. Its origin is its centre of mass. It is freed when it
## breaks, and a third or more of it that holds together is a new one. Freeing it yourself takes it away until a reset.

## These are set by the [Destructible3D].
var _destructible: Node3D
var _on_freed: Callable


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _on_freed.is_valid():
		_on_freed.call()
