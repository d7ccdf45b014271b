# SPDX-License-Identifier: MIT
extends Node3D
## Clouds of dust, and the puffs of bullets. Each has its own pool, so that a collapse does not hide the next shot.

const Bursts := preload("bursts.gd")
const SHADER := preload("dust.gdshader")

const MOST_CLOUDS := 80
const MOST_PUFFS := 32
const BILLOWS := 5
## In metres across.
const SMALLEST := 0.25
const LARGEST := 6.0
## In m/s: air stops dust sooner than it does what shed it.
const FASTEST := 5.0
## A place gets one cloud of a size in this time, since more would only be drawn over each other.
const CROWDING_SECONDS := 0.6
## A powder is paler than its solid.
const PALENESS := 0.45
const PALE := Color(0.88, 0.85, 0.79)
## The Compatibility renderer adds a light that has shadows in sRGB, which makes all else about this much brighter.
const SHADOW_PASS_GAIN := 2.2

var clouds := _make_pool(MOST_CLOUDS)
var puffs := _make_pool(MOST_PUFFS)

var _crowded: Dictionary[Vector4i, bool]
var _crowded_seconds := 0.0
var _suns: Array[DirectionalLight3D]


func _init() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.06
	var image := noise.get_seamless_image(64, 64)
	image.generate_mipmaps()
	var texture := ImageTexture.create_from_image(image)
	for pool: Bursts in [clouds, puffs]:
		pool.material.set_shader_parameter(&"noise", texture)
		# After glass, which is sorted by distance as a whole pool cannot be.
		pool.material.render_priority = 1
		add_child(pool)


func _enter_tree() -> void:
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		_suns.assign(get_tree().root.find_children("*", "DirectionalLight3D", true, false))
		get_tree().node_added.connect(_on_node_added)


func _exit_tree() -> void:
	if get_tree().node_added.is_connected(_on_node_added):
		get_tree().node_added.disconnect(_on_node_added)


func _process(delta: float) -> void:
	_crowded_seconds += delta
	if _crowded_seconds > CROWDING_SECONDS:
		_crowded_seconds = 0.0
		_crowded.clear()
	if not _suns.is_empty() and (clouds.visible or puffs.visible):
		_follow_suns()


## The alpha of [param colour] is how thick it is.
func add_cloud(at: Vector3, size: float, colour: Color, velocity: Vector3) -> void:
	if not size >= SMALLEST or colour.a <= 0.0 or not at.is_finite():
		return
	size = minf(size, LARGEST)
	var octave := roundi(log(size) / log(2.0))
	var cell := Vector3i((at / pow(2.0, octave)).floor())
	var place := Vector4i(cell.x, cell.y, cell.z, octave)
	if not _crowded.has(place):
		_crowded[place] = true
		_add(clouds if size > 1.4 else puffs, at, velocity.limit_length(FASTEST), size, 0.7 + 1.5 * size, colour)


func add_puff(at: Vector3, normal: Vector3, colour: Color) -> void:
	if colour.a > 0.0:
		_add(puffs, at + normal * 0.05, normal * 2.2, 0.55, 1.2, colour)


func clear() -> void:
	clouds.clear()
	puffs.clear()
	_crowded.clear()


static func _make_pool(capacity: int) -> Bursts:
	var corners: Array[Vector3] = [Vector3(-1, -1, 0), Vector3(-1, 1, 0), Vector3(1, 1, 0)]
	corners.append_array([Vector3(-1, -1, 0), Vector3(1, 1, 0), Vector3(1, -1, 0)])
	var normals: Array[Vector3] = []
	normals.resize(corners.size())
	normals.fill(Vector3.BACK)
	return Bursts.new(SHADER, capacity, BILLOWS, corners, normals)


static func _add(pool: Bursts, at: Vector3, velocity: Vector3, size: float, seconds: float, colour: Color) -> void:
	var powder := Color(colour.lerp(PALE, PALENESS), colour.a)
	pool.add(at, velocity, size, seconds, 2.0 * size + velocity.length(), powder, Vector2.ZERO)


func _on_node_added(node: Node) -> void:
	if node is DirectionalLight3D and node not in _suns:
		_suns.append(node)


## See the shader's [code]sunlight[/code].
func _follow_suns() -> void:
	var sum := Color.BLACK
	for index in range(_suns.size() - 1, -1, -1):
		if not is_instance_valid(_suns[index]):
			_suns.remove_at(index)
			continue
		var sun := _suns[index]
		if sun.is_visible_in_tree() and sun.get_world_3d() == get_world_3d() and sun.sky_mode != sun.SKY_MODE_SKY_ONLY:
			var gain := SHADOW_PASS_GAIN if sun.shadow_enabled else 1.0
			sum += sun.light_color.srgb_to_linear() * sun.light_energy * gain
	for pool: Bursts in [clouds, puffs]:
		pool.material.set_shader_parameter(&"sunlight", Vector3(sum.r, sum.g, sum.b))
