# SPDX-License-Identifier: MIT
extends RigidBody3D

signal exploded(centre: Vector3)

const FUSE_SECONDS := 1.5
const FORCE := 60000.0
const RADIUS := 2.2

var _age := 0.0


func _physics_process(delta: float) -> void:
	_age += delta
	if _age >= FUSE_SECONDS:
		Destructible3D.explode_all(get_world_3d(), global_position, FORCE, RADIUS)
		exploded.emit(global_position)
		queue_free()
