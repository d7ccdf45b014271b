# SPDX-License-Identifier: MIT
extends RigidBody3D
## Sticks where it touches, stays with that chunk, and comes back when called.
##
## The way back is by forces alone, so the disc never jumps. Forces cannot end exactly in a moving hand, so for the last
## stretch it hangs on a joint whose other end slides there.

enum State { HELD, FLYING, STUCK, RETURNING, DOCKING }

const RETURN_SPEED := 18.0
## In 1/s: how quickly its velocity turns towards the hand.
const STEERING := 12.0
const DOCKING_DISTANCE := 1.2
const DOCKING_SECONDS := 0.15
const BITE_METRES := 0.04

@export var hand: Node3D

var state := State.HELD

var _host: Destructible3D
var _carriage: AnimatableBody3D
var _docking_start: Vector3
var _docking_share: float


func _physics_process(delta: float) -> void:
	match state:
		State.HELD:
			global_transform = hand.global_transform
		State.FLYING:
			# After the step it would be inside what it hit, or have bounced off.
			var touch := move_and_collide(linear_velocity * delta * 1.5, true)
			if touch:
				_stick(touch)
		State.RETURNING:
			var way := hand.global_position - global_position
			var wanted := way.normalized() * RETURN_SPEED
			apply_central_force(((wanted - linear_velocity) * STEERING - get_gravity()) * mass)
			if way.length() < DOCKING_DISTANCE:
				_start_docking()
		State.DOCKING:
			_docking_share += delta / DOCKING_SECONDS
			_carriage.global_position = hand.to_global(_docking_start * maxf(1.0 - _docking_share, 0.0))
			if _docking_share > 1.3:
				_carriage.queue_free()
				freeze = true
				state = State.HELD


func throw(velocity: Vector3) -> void:
	if state == State.HELD:
		_fly(velocity)


func recall() -> void:
	if state == State.FLYING or state == State.STUCK:
		_fly(linear_velocity)
		collision_mask = 0
		state = State.RETURNING


func _fly(velocity: Vector3) -> void:
	if is_instance_valid(_host):
		_host.detach(self)
		_host.attachment_lost.disconnect(_on_attachment_lost)
	_host = null
	freeze = false
	collision_mask = 1
	linear_velocity = velocity
	angular_velocity = global_basis.y * 20.0
	state = State.FLYING


func _stick(touch: KinematicCollision3D) -> void:
	var impulse := linear_velocity * mass
	linear_velocity = Vector3.ZERO
	freeze = true
	state = State.STUCK
	global_position += touch.get_travel() + impulse.normalized() * BITE_METRES
	_host = Destructible3D.from_collider(touch.get_collider())
	if _host:
		_host.attach(self, _host.get_chunk_at(touch.get_position()))
		_host.attachment_lost.connect(_on_attachment_lost)
		_host.strike(touch.get_position(), impulse)


func _start_docking() -> void:
	state = State.DOCKING
	_docking_start = hand.to_local(global_position)
	_docking_share = 0.0
	_carriage = AnimatableBody3D.new()
	_carriage.sync_to_physics = false
	_carriage.top_level = true
	_carriage.position = global_position
	add_sibling(_carriage)
	var joint := PinJoint3D.new()
	joint.node_a = _carriage.get_path()
	joint.node_b = get_path()
	_carriage.add_child(joint)


func _on_attachment_lost(node: Node3D) -> void:
	if node == self:
		_fly(Vector3.ZERO)
