# SPDX-License-Identifier: MIT
extends MultiMeshInstance3D
## Bullet marks, in one draw call. They are squares and no [Decal], which the Compatibility renderer lacks.

const SHADER := preload("mark.gdshader")
const Substance := preload("substance.gd")

## In metres across, for each kind of bits.
const WIDTHS: Array[float] = [0.13, 0.1, 0.2, 0.06]
const NOWHERE := Transform3D(Vector3.ZERO, Vector3.ZERO, Vector3.ZERO, Vector3.ZERO)


## Stands where a mark is, as a child of what bears it, and so moves, hides and goes with that.
class Pin:
	extends Node3D

	## Null once the mark is gone.
	var marks: MultiMesh
	var slot: int

	func _notification(what: int) -> void:
		if what == NOTIFICATION_TRANSFORM_CHANGED or what == NOTIFICATION_VISIBILITY_CHANGED:
			place()
		elif what == NOTIFICATION_EXIT_TREE:
			_lose_attachment()

	func place() -> void:
		if marks:
			marks.set_instance_transform(slot, global_transform if is_visible_in_tree() else NOWHERE)

	func _lose_attachment() -> void:
		if marks:
			marks.set_instance_transform(slot, NOWHERE)
			marks = null
			queue_free()


## The instance id of each slot's pin.
var _pins: PackedInt64Array
var _next := 0
var _random := RandomNumberGenerator.new()


func _init(capacity: int) -> void:
	var material := ShaderMaterial.new()
	material.shader = SHADER
	material_override = material
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.use_custom_data = true
	multimesh.mesh = QuadMesh.new()
	top_level = true
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	gi_mode = GI_MODE_DYNAMIC
	set_capacity(capacity)


func set_capacity(capacity: int) -> void:
	clear()
	_pins.resize(capacity)
	_pins.fill(0)
	multimesh.instance_count = capacity


## Returns the mark's pin, or null if there is to be none.
func add(at: Vector3, normal: Vector3, substance: Substance, colour: Color, bearer: Node3D) -> Node3D:
	if _pins.is_empty() or not (at + normal).is_finite() or normal.is_zero_approx() or not bearer.is_inside_tree():
		return null
	_remove(_next)
	var turn := Basis(Quaternion(Vector3.BACK, normal.normalized())) * Basis(Vector3.BACK, _random.randf() * TAU)
	var width := WIDTHS[substance.bits] * _random.randf_range(0.8, 1.15)
	var pin := Pin.new()
	bearer.add_child(pin, false, INTERNAL_MODE_BACK)
	pin.global_transform = Transform3D(turn * width, at)
	pin.marks = multimesh
	pin.slot = _next
	pin.set_notify_transform(true)
	pin.place()
	multimesh.reset_instance_physics_interpolation(_next)
	multimesh.set_instance_color(_next, colour)
	multimesh.set_instance_custom_data(_next, Color(substance.bits, _random.randf(), 0.0))
	multimesh.visible_instance_count = maxi(multimesh.visible_instance_count, _next + 1)
	_pins[_next] = pin.get_instance_id()
	_next = (_next + 1) % _pins.size()
	return pin


func clear() -> void:
	for slot in _pins.size():
		_remove(slot)
	_next = 0
	multimesh.visible_instance_count = 0


func _remove(slot: int) -> void:
	var pin: Pin = instance_from_id(_pins[slot])
	if pin:
		pin._lose_attachment()
