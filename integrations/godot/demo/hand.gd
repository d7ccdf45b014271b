# SPDX-License-Identifier: MIT
extends Node3D
## Point at a prop and flick: it flies to the hand, which holds it until it is thrown.
##
## The hand's velocity is measured in the player's own space, as it must be for a tracked controller. In the world's,
## walking or turning would count as a flick.

## In m/s.
const FLICK_SPEED := 2.5
const FLIGHT_SECONDS := 0.6
const CATCH_DISTANCE := 0.8
## In 1/s: how quickly a held prop closes on the hand, and the hand goes back to its place.
const GRIP := 15.0
const RELAXING := 6.0

@export var player: Node3D

## What the player points at, ready to flick.
var target: RubbleProp
var held: RubbleProp
var velocity: Vector3

var _incoming: RubbleProp
var _last_place: Vector3

@onready var _rest := position


func _ready() -> void:
	_last_place = player.to_local(global_position)


func _physics_process(delta: float) -> void:
	var place := player.to_local(global_position)
	velocity = (place - _last_place) / delta
	_last_place = place
	position = position.lerp(_rest, RELAXING * delta)

	if is_instance_valid(held):
		held.linear_velocity = (_grip_point() - held.global_position) * GRIP
		held.angular_velocity *= 0.8
	elif is_instance_valid(target) and velocity.length() > FLICK_SPEED:
		var way := _grip_point() - target.global_position
		target.linear_velocity = way / FLIGHT_SECONDS - target.get_gravity() * FLIGHT_SECONDS / 2.0
		_incoming = target
		target = null
	elif is_instance_valid(_incoming) and _incoming.global_position.distance_to(_grip_point()) < CATCH_DISTANCE:
		held = _incoming
		_incoming = null


## Returns whether it held anything.
func throw(throw_velocity: Vector3) -> bool:
	if not is_instance_valid(held):
		return false
	held.linear_velocity = throw_velocity
	held = null
	return true


func _grip_point() -> Vector3:
	return to_global(Vector3.FORWARD * 0.7)
