# SPDX-License-Identifier: MIT
extends "bursts.gd"
## Crumbs, splinters, glints of glass and sparks. They fly under gravity, meet nothing, and shrink away.

const SHADER := preload("grit.gdshader")
const Substance := preload("substance.gd")

const MOST_BURSTS := 96
const BITS := 24
## In metres: what is smaller sheds nothing, and what is larger no more.
const SMALLEST := 0.04
const LARGEST := 1.5
const FASTEST := 8.0
## Of an uneven tetrahedron.
const TIPS: Array[Vector3] = [
	Vector3(1, 0.5, 0.7), Vector3(-1, -0.8, 0.6), Vector3(-0.5, 1, -0.8), Vector3(0.7, -0.7, -1)
]

var _gravity: Vector3


func _init() -> void:
	var corners: Array[Vector3] = []
	var normals: Array[Vector3] = []
	for face: Vector3i in [Vector3i(0, 1, 2), Vector3i(0, 2, 3), Vector3i(0, 3, 1), Vector3i(1, 3, 2)]:
		for corner in 3:
			corners.append(TIPS[face[corner]])
			normals.append(Plane(TIPS[face.x], TIPS[face.y], TIPS[face.z]).normal)
	super(SHADER, MOST_BURSTS, BITS, corners, normals)


## From a thing [param size] metres across that broke, or only knocked against another.
func add_shower(at: Vector3, size: float, substance: Substance, colour: Color, velocity: Vector3, broke: bool) -> void:
	if size >= SMALLEST:
		var thrown := velocity.limit_length(FASTEST) + Vector3.UP * 1.5
		_add(at, thrown, minf(size, LARGEST), 1.4, substance, colour, 1.0 if broke else 0.4)


func add_spray(at: Vector3, normal: Vector3, substance: Substance, colour: Color) -> void:
	_add(at, normal * 3.0, SMALLEST, 0.9, substance, colour, 0.7)


func _add(
	at: Vector3, velocity: Vector3, size: float, seconds: float, substance: Substance, colour: Color, share: float
) -> void:
	if not visible and is_inside_tree():
		var space := get_world_3d().space
		var down: Vector3 = PhysicsServer3D.area_get_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR)
		_gravity = down * PhysicsServer3D.area_get_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY)
		material.set_shader_parameter(&"gravity", _gravity)
	if substance.bits == Substance.Bits.SPARKS:
		seconds = 0.45
	var reach := size + (2.0 * velocity.length() + 5.0 + _gravity.length() * seconds / 2.0) * seconds
	add(at, velocity, size, seconds, reach, colour, Vector2(substance.bits, share))
