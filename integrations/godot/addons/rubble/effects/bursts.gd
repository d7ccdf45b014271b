# SPDX-License-Identifier: MIT
extends MultiMeshInstance3D
## A fixed number of bursts of particles, in one draw call.
##
## Each instance of the mesh is a burst. It is written once, and the shader works out where each particle is from its
## age. The instance's basis is no transform: it carries the numbers that burst.gdshaderinc reads.

## A burst that has less than this share of its time left may be cut short for a new one.
const EXPENDABLE_SHARE := 0.25

var material := ShaderMaterial.new()

## In seconds since the first of the present bursts.
var _now := 0.0
var _last_end := 0.0
## For each instance, when it may be used again.
var _free_from: Array[float]
var _bounds: AABB


## [param corners] and [param normals] are of one particle's triangles.
func _init(shader: Shader, capacity: int, particles: int, corners: Array[Vector3], normals: Array[Vector3]) -> void:
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for particle in particles:
		tool.set_uv(Vector2((particle + 0.5) / particles, 0.0))
		for corner in corners.size():
			tool.set_normal(normals[corner])
			tool.add_vertex(corners[corner])
	tool.index()
	material.shader = shader
	material_override = material
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = tool.commit()
	multimesh.instance_count = capacity
	_free_from.resize(capacity)
	top_level = true
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	gi_mode = GI_MODE_DYNAMIC
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	clear()


func _process(delta: float) -> void:
	_now += delta
	material.set_shader_parameter(&"now", _now)
	if _now > _last_end:
		clear()


## No particle goes further than [param reach] from [param at]. [param style] is the shader's own.
func add(
	at: Vector3, velocity: Vector3, size: float, seconds: float, reach: float, colour: Color, style: Vector2
) -> void:
	var soonest: float = _free_from.min()
	if soonest > _now or not (at + velocity + Vector3.ONE * size).is_finite():
		return
	var slot := _free_from.find(soonest)
	var numbers := Basis(velocity, Vector3(_now, seconds, size), Vector3(style.x, style.y, _seed_of(at)))
	multimesh.set_instance_transform(slot, Transform3D(numbers, at))
	multimesh.set_instance_color(slot, colour)
	var bounds := AABB(at, Vector3.ZERO).grow(reach)
	_bounds = _bounds.merge(bounds) if multimesh.visible_instance_count > 0 else bounds
	multimesh.custom_aabb = _bounds
	multimesh.visible_instance_count = maxi(multimesh.visible_instance_count, slot + 1)
	_free_from[slot] = _now + seconds * (1.0 - EXPENDABLE_SHARE)
	_last_end = maxf(_last_end, _now + seconds)
	visible = true
	set_process(true)


func clear() -> void:
	_now = 0.0
	_last_end = 0.0
	_free_from.fill(0.0)
	material.set_shader_parameter(&"now", _now)
	multimesh.visible_instance_count = 0
	visible = false
	set_process(false)


## From 0 to 1. The game's own random numbers are left alone, in case it replays them.
func _seed_of(at: Vector3) -> float:
	return (hash(at + Vector3.ONE * _now) & 0xffff) / 65536.0
