# SPDX-License-Identifier: MIT
extends RefCounted
## A node's transform as the runtime takes it: a rigid pose, a scale along the model's axes, and how fast it moves.

const LEAST_SCALE := 1e-4
const MOST_SCALE := 1e4
## Axes count as square, and a scale as unchanged, within this share.
const TOLERANCE := 0.001
## It is at rest once it has not moved for this many steps, and as many frames.
const FRAMES_TO_REST := 2
## In m/s or rad/s: enough to count as carried, and too little to see.
const CREEP := 0.001
## A move that is this many times as fast as the one before is a jump.
const JUMP_RATIO := 3.0

var transform: Transform3D
## Of model space.
var pose: Transform3D
var scale: Vector3
var velocity: Vector3
var spin: Vector3
var is_moving := false
## Whether the last move went on from the one before, and was no jump.
var is_smooth := false

var _origin: Vector3
var _last_move: Move
var _earlier_move: Move


class Move:
	var pose: Transform3D
	var step := Engine.get_physics_frames()
	var frame := Engine.get_process_frames()
	## In steps.
	var time := step + (0.0 if Engine.is_in_physics_frame() else Engine.get_physics_interpolation_fraction())
	var speed := 0.0
	var spin_rate := 0.0


## Why a transform cannot be used, or the empty string.
static func problem_with(candidate: Transform3D) -> String:
	if not candidate.is_finite():
		return "Its transform is not finite."
	var sizes := _sizes_of(candidate.basis)
	if sizes[sizes.min_axis_index()] < LEAST_SCALE or sizes[sizes.max_axis_index()] > MOST_SCALE:
		return "Its scale is %s, and must be of size %s to %d on every axis." % [sizes, LEAST_SCALE, MOST_SCALE]
	for axis in 3:
		if absf(candidate.basis[axis].normalized().dot(candidate.basis[(axis + 1) % 3].normalized())) > TOLERANCE:
			return "It is skewed, as it is turned inside a parent that is stretched. Stretch the node itself."
	return ""


## [param origin] is where model space lies in the node's.
func _init(start: Transform3D, origin: Vector3) -> void:
	_origin = origin
	scale = _scale_of(start)
	_set_transform(start)
	rest()


func has_scale_of(other: Transform3D) -> bool:
	return (_scale_of(other) / scale - Vector3.ONE).length() < TOLERANCE


## One jump is no motion, so it goes no faster than it did in the move before. But what has a [param carrier] is taken
## to be on its way at once.
func move(to: Transform3D, carrier: Node) -> void:
	_set_transform(to)
	var now := Move.new()
	now.pose = pose
	if not is_moving:
		_last_move.time = now.time - 1.0
	if now.time > _last_move.time + TOLERANCE:
		_earlier_move = _last_move
	_last_move = now
	is_moving = true
	var seconds := (now.time - _earlier_move.time) / Engine.physics_ticks_per_second
	var turn := Quaternion(pose.basis * _earlier_move.pose.basis.transposed())
	velocity = (pose.origin - _earlier_move.pose.origin) / seconds
	spin = Vector3(turn.x, turn.y, turn.z) * signf(turn.w) * 2.0 / seconds
	now.speed = velocity.length()
	now.spin_rate = spin.length()
	is_smooth = now.speed + now.spin_rate <= JUMP_RATIO * (_earlier_move.speed + _earlier_move.spin_rate)
	var least := CREEP if carrier else 0.0
	velocity = velocity.limit_length(maxf(_earlier_move.speed, least))
	spin = spin.limit_length(maxf(_earlier_move.spin_rate, least))


## Where it will be after the next step. A node follows a [param carrier] that the engine moves a step late.
func pose_ahead(carrier: Node) -> Transform3D:
	if not carrier or not (carrier.get(&"sync_to_physics") or carrier is RigidBody3D and not carrier.get(&"freeze")):
		return pose
	var seconds := 1.0 / Engine.physics_ticks_per_second
	var turn := Basis(spin.normalized(), spin.length() * seconds) if not spin.is_zero_approx() else Basis()
	return Transform3D(turn * pose.basis, pose.origin + velocity * seconds)


func has_stopped() -> bool:
	var frames := mini(Engine.get_physics_frames() - _last_move.step, Engine.get_process_frames() - _last_move.frame)
	return frames > FRAMES_TO_REST


func rest() -> void:
	is_moving = false
	is_smooth = false
	velocity = Vector3.ZERO
	spin = Vector3.ZERO
	_last_move = Move.new()
	_last_move.pose = pose


func _set_transform(to: Transform3D) -> void:
	transform = to
	pose = to.translated_local(_origin).scaled_local(scale.sign()).orthonormalized()


static func _sizes_of(basis: Basis) -> Vector3:
	return Vector3(basis.x.length(), basis.y.length(), basis.z.length())


## Any mirror is one along X, and a turn. Rounding lets the copies of a turned piece share their shapes.
static func _scale_of(candidate: Transform3D) -> Vector3:
	var sizes := _sizes_of(candidate.basis)
	for axis in 3:
		sizes[axis] = snappedf(sizes[axis], pow(10.0, floorf(log(sizes[axis]) / log(10.0)) - 4.0))
	sizes.x *= signf(candidate.basis.determinant())
	return sizes
