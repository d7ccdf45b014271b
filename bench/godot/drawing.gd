extends "measuring.gd"
## Forty copies of a model as Godot imports it, against forty destructibles. scripts/godot-bench runs it.
##
## The three scenes take turns, so that a change in the machine's speed meets them alike.

const EXPORT := "res://bench/export.glb"
const COLUMNS := 8
const ROWS := 5
const ROUNDS := 7
const FRAMES_A_ROUND := 4
const WARM_UP_FRAMES := 2
const FIRST_HITS := 9
const FRAMES_OF_A_HIT := 3
const GRENADE_FORCE := 30000.0
const GRENADE_RADIUS := 2.0
const GRENADE_GAP := 0.2


class Stage:
	extends SubViewport

	var frame_times: Array[float]
	var draw_calls: int
	var triangles: int


var _bundle: RubbleBundle = load("res://bench/model.rubble")
var _bounds := _bundle.get_aabb()
var _spacing := _bounds.size.length()


func _run() -> void:
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	root.disable_3d = true
	print("%s, %s" % [RenderingServer.get_video_adapter_name(), root.world_3d.direct_space_state.get_class()])
	await _measure_first_hit()

	var source := _add_stage(_new_source, ROWS * COLUMNS)
	var whole := _add_stage(_new_destructible, ROWS * COLUMNS)
	var broken := _add_stage(_new_destructible, ROWS * COLUMNS)
	var walls := broken.get_children().filter(func(node: Node) -> bool: return node is Destructible3D)
	var steps := 0
	RenderingServer.render_loop_enabled = false
	for wall: Destructible3D in walls:
		_throw_grenade(wall)
		for step in 10:
			await physics_frame
	while not walls.all(func(wall: Destructible3D) -> bool: return wall.is_at_rest()) and steps < 1200:
		steps += 1
		await physics_frame
	print("At rest %.1f s after the last grenade" % (steps / 60.0))
	# Time for the meshes of what is at rest, which other threads make.
	for step in 120:
		OS.delay_msec(10)
		await physics_frame
	RenderingServer.render_loop_enabled = true

	for turn in ROUNDS:
		for stage: Stage in [source, whole, broken]:
			await _measure(stage)
	print("| 40 copies | Draw calls | Triangles | Frame, ms |")
	_report("The source", source, source)
	_report("Whole", whole, source)
	_report("After a grenade each", broken, source)
	quit()


## A frame is all that the main thread does but render: the call, the new mesh, and the physics step that follows.
## The export is loaded anew each time, which is not timed, so that its instancing is a first one too.
func _measure_first_hit() -> void:
	var stage := _add_stage(_new_destructible, 0)
	var times: Dictionary[String, Array] = {"A grenade": [], "One chunk": [], "Instancing the GLB export": []}
	for attempt in FIRST_HITS:
		var wall := _new_destructible()
		stage.add_child(wall)
		RenderingServer.render_loop_enabled = false
		await wait_until_ready(wall)
		times["A grenade"].append(await _time_frames(_throw_grenade.bind(wall)))
		wall.reset()
		var middle := _bounds.get_center()
		times["One chunk"].append(await _time_frames(wall.damage_chunk.bind(wall.get_chunk_at(middle), INF)))
		wall.free()
		var export: PackedScene = ResourceLoader.load(EXPORT, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP)
		var add_export := func() -> void: stage.add_child(export.instantiate())
		times["Instancing the GLB export"].append(await _time_frames(add_export))
		stage.get_child(-1).free()
	stage.free()
	var instancing := median(times["Instancing the GLB export"].map(func(frames: Array) -> float: return frames[0]))
	print("| First time | Its frame and the next two, ms (of the export's instancing) |")
	for title in times:
		var cells := PackedStringArray()
		for frame in FRAMES_OF_A_HIT:
			var time := median(times[title].map(func(frames: Array) -> float: return frames[frame]))
			cells.append("%.2f (%.2f)" % [time, time / instancing])
		print("| %s | %s |" % [title, ", ".join(cells)])


func _time_frames(action: Callable) -> Array[float]:
	RenderingServer.render_loop_enabled = false
	for frame in WARM_UP_FRAMES:
		await physics_frame
	var act := func(step: int) -> void:
		if step == 0:
			action.call()
	var milliseconds := await time_steps(FRAMES_OF_A_HIT, act)
	RenderingServer.render_loop_enabled = true
	return milliseconds


func _measure(stage: Stage) -> void:
	stage.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	for frame in WARM_UP_FRAMES:
		await process_frame
	for frame in FRAMES_A_ROUND:
		var start := Time.get_ticks_usec()
		await process_frame
		stage.frame_times.append((Time.get_ticks_usec() - start) / 1000.0)
	stage.draw_calls = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME)
	stage.triangles = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_PRIMITIVES_IN_FRAME)
	stage.render_target_update_mode = SubViewport.UPDATE_DISABLED


func _report(title: String, stage: Stage, source: Stage) -> void:
	var frame := median(stage.frame_times)
	print("| %s | %d (%.2f) | %d | %.1f (%.2f) |" % [
		title, stage.draw_calls, float(stage.draw_calls) / maxi(source.draw_calls, 1), stage.triangles,
		frame, frame / median(source.frame_times),
	])


func _add_stage(make: Callable, copies: int) -> Stage:
	var stage := Stage.new()
	stage.own_world_3d = true
	stage.size = root.size
	stage.render_target_update_mode = SubViewport.UPDATE_DISABLED
	root.add_child(stage)

	add_ground(stage, _bounds.position.y)
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.rotation = Vector3(-0.9, 0.5, 0)
	stage.add_child(sun)
	var camera := Camera3D.new()
	stage.add_child(camera)
	camera.look_at_from_position(Vector3(0, 2.5, 3) * _spacing, Vector3(0, 0, -1) * _spacing)
	for index in copies:
		var copy: Node3D = make.call()
		copy.position = Vector3(index % COLUMNS - (COLUMNS - 1) / 2.0, 0, -floorf(float(index) / COLUMNS)) * _spacing
		stage.add_child(copy)
	return stage


func _new_source() -> Node3D:
	var scene: PackedScene = load("res://bench/source.glb")
	var source: Node3D = scene.instantiate()
	for mesh: MeshInstance3D in source.find_children("*", "MeshInstance3D"):
		mesh.create_trimesh_collision()
	return source


func _new_destructible() -> Destructible3D:
	var destructible := Destructible3D.new()
	destructible.bundle = _bundle
	return destructible


func _throw_grenade(wall: Destructible3D) -> void:
	var centre := _bounds.get_center() + Vector3.BACK * (_bounds.size.z / 2.0 + GRENADE_GAP)
	wall.explode(wall.to_global(centre), GRENADE_FORCE, GRENADE_RADIUS)
