# SPDX-License-Identifier: MIT
extends CharacterBody3D
## Walks, shoots and throws. The keys are listed on the screen.

signal bullet_landed(hit: Dictionary)
signal grenade_exploded(centre: Vector3)

const Disc := preload("disc.gd")
const Grenade := preload("grenade.gd")
const GRENADE_SCENE := preload("grenade.tscn")
const Hand := preload("hand.gd")

const WALKING_SPEED := 5.0
const JUMP_SPEED := 4.5
const RADIANS_PER_PIXEL := 0.0025
const HAND_METRES_PER_PIXEL := 0.002
const BULLET_IMPULSE := 12.0
const BULLET_ENERGY := 3500.0
const PUSH_FORCE := 300.0

@onready var camera: Camera3D = $Camera
@onready var hand: Hand = $Camera/Hand
@onready var disc: Disc = $Disc


func _physics_process(delta: float) -> void:
	var walk := basis * Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).normalized() * WALKING_SPEED
	velocity = Vector3(walk.x, velocity.y, walk.z) + get_gravity() * delta
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMP_SPEED
	move_and_slide()
	for index in get_slide_collision_count():
		var prop := get_slide_collision(index).get_collider() as RubbleProp
		if prop:
			prop.apply_central_impulse(walk.normalized() * PUSH_FORCE * delta)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var button := event as InputEventMouseButton
	var key := event as InputEventKey
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_on_mouse_moved(motion.screen_relative)
	elif button and button.pressed and Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif button and button.pressed and button.button_index == MOUSE_BUTTON_LEFT and not hand.throw(_ahead() * 22.0):
		shoot()
	elif button and button.pressed and button.button_index == MOUSE_BUTTON_RIGHT:
		throw_grenade()
	elif key and not key.echo:
		_on_key(key)


func shoot() -> void:
	var hit := _look_ahead()
	if hit.is_empty():
		return
	var collider: Object = hit.collider
	var point: Vector3 = hit.position
	bullet_landed.emit(hit)
	var destructible := Destructible3D.from_collider(collider)
	if destructible:
		destructible.shoot(point, _ahead() * BULLET_IMPULSE, BULLET_ENERGY)


func throw_grenade() -> void:
	var grenade: Grenade = GRENADE_SCENE.instantiate()
	grenade.position = hand.global_position
	grenade.linear_velocity = velocity + _ahead() * 11.0 + Vector3.UP * 2.0
	grenade.exploded.connect(grenade_exploded.emit)
	add_sibling(grenade)


func point_at_prop() -> void:
	var collider: Object = _look_ahead().get("collider")
	hand.target = collider as RubbleProp


## The mouse stands in for a tracked hand while the player points at a prop.
func _on_mouse_moved(pixels: Vector2) -> void:
	if is_instance_valid(hand.target):
		hand.position += Vector3(pixels.x, -pixels.y, 0.0) * HAND_METRES_PER_PIXEL
	else:
		rotate_y(-pixels.x * RADIANS_PER_PIXEL)
		camera.rotation.x = clampf(camera.rotation.x - pixels.y * RADIANS_PER_PIXEL, -1.5, 1.5)


func _on_key(key: InputEventKey) -> void:
	match key.physical_keycode:
		KEY_E when key.pressed:
			point_at_prop()
		KEY_E:
			hand.target = null
		KEY_Q when key.pressed and disc.state == Disc.State.HELD:
			disc.throw(_ahead() * 30.0)
		KEY_Q when key.pressed:
			disc.recall()
		KEY_R when key.pressed:
			get_tree().call_group(&"destructibles", &"reset")
		KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _ahead() -> Vector3:
	return -camera.global_basis.z


func _look_ahead() -> Dictionary:
	var eye := camera.global_position
	var query := PhysicsRayQueryParameters3D.create(eye, eye + _ahead() * 100.0, 1)
	return get_world_3d().direct_space_state.intersect_ray(query)


func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))
