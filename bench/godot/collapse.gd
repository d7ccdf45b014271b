extends "measuring.gd"
## A house and a kit house fall, as destructibles and as plain rigid bodies. scripts/godot-bench --collapse runs it.
##
## The plain ones are the chunks of the GLB export, with the same hulls. Each is frozen until the step in which its
## chunk left its place, and then starts at that chunk's velocity. The two take turns, and each step counts with its
## least time, which leaves out what else the machine was doing.

const STEPS := 420
const ROUNDS := 3
const GRENADES := 13
const STEPS_BETWEEN_GRENADES := 15
const GRENADE_FORCE := 90000.0
const GRENADE_RADIUS := 2.5
const STEPS_A_SECOND := 60.0


class Release:
	var piece: int
	var centre: Vector3
	var velocity: Vector3


var _exports: Dictionary[RubbleBundle, PackedScene]
var _folder := DirAccess.create_temp("exports")


func _run() -> void:
	print(root.world_3d.direct_space_state.get_class())
	print("| Collapse | Chunks that fall | Median step, ms (of plain bodies') | Worst step, ms (of plain bodies') |")
	await _compare("A house whose lowest third goes at once", _new_house, _undermine)
	await _compare("The kit house under %d grenades" % GRENADES, _new_kit_house, _throw_grenades)
	quit()


func _compare(title: String, make: Callable, harm: Callable) -> void:
	var releases := await _record(make, harm)
	var ours: Array[float] = []
	var plain: Array[float] = []
	for turn in ROUNDS:
		var stage := await _add_stage(make)
		ours = _least(ours, await time_steps(STEPS, harm.bind(_pieces_of(stage))))
		var bodies := _replace_with_plain_bodies(stage, releases)
		for step in 10:
			await physics_frame
		plain = _least(plain, await time_steps(STEPS, _release.bind(releases, bodies)))
		stage.free()
	var worst: float = ours.max()
	var plain_worst: float = plain.max()
	print("| %s | %d | %.2f (%.2f) | %.1f (%.2f) |" % [
		title, releases.values().reduce(func(sum: int, more: Array) -> int: return sum + more.size(), 0),
		median(ours), median(ours) / median(plain), worst, worst / plain_worst,
	])


## Gives the releases of each step.
func _record(make: Callable, harm: Callable) -> Dictionary[int, Array]:
	var stage := await _add_stage(make)
	var pieces := _pieces_of(stage)
	var standing: Dictionary[Vector2i, Vector3] = {}
	for index in pieces.size():
		for chunk in pieces[index].bundle.get_chunk_count():
			standing[Vector2i(index, chunk)] = pieces[index].get_chunk_transform(chunk).origin
	var releases: Dictionary[int, Array] = {}
	for step in STEPS:
		harm.call(step, pieces)
		await physics_frame
		releases[step] = []
		for key: Vector2i in standing.keys():
			if not pieces[key.x].is_chunk_standing(key.y):
				var release := Release.new()
				release.piece = key.x
				release.centre = standing[key]
				release.velocity = (pieces[key.x].get_chunk_transform(key.y).origin - release.centre) * STEPS_A_SECOND
				releases[step].append(release)
				standing.erase(key)
	stage.free()
	return releases


func _replace_with_plain_bodies(stage: Node, releases: Dictionary[int, Array]) -> Dictionary[Release, RigidBody3D]:
	var bodies_by_piece: Array[Array] = []
	for piece in _pieces_of(stage):
		var copy: Node3D = _export_of(piece.bundle).instantiate()
		copy.transform = piece.global_transform
		piece.free()
		stage.add_child(copy)
		bodies_by_piece.append(copy.find_children("*", "RigidBody3D"))
		for body: RigidBody3D in bodies_by_piece[-1]:
			body.freeze = true
	var bodies: Dictionary[Release, RigidBody3D] = {}
	for step in releases:
		for release: Release in releases[step]:
			var least := INF
			for body: RigidBody3D in bodies_by_piece[release.piece]:
				if body.global_position.distance_to(release.centre) < least:
					least = body.global_position.distance_to(release.centre)
					bodies[release] = body
	return bodies


func _release(step: int, releases: Dictionary[int, Array], bodies: Dictionary[Release, RigidBody3D]) -> void:
	for release: Release in releases[step]:
		bodies[release].freeze = false
		bodies[release].linear_velocity = release.velocity


func _export_of(bundle: RubbleBundle) -> PackedScene:
	if not _exports.has(bundle):
		var path := _folder.get_current_dir().path_join("export.glb")
		var source := ProjectSettings.globalize_path(bundle.resource_path)
		var program := OS.get_environment("RUBBLE_BUILD").path_join("rubble")
		OS.execute(program, ["export", source, "--physics", "omi", "--dynamic", "--quiet", "-o", path])
		var state := GLTFState.new()
		var document := GLTFDocument.new()
		document.append_from_file(path, state)
		var scene := document.generate_scene(state)
		_exports[bundle] = PackedScene.new()
		_exports[bundle].pack(scene)
		scene.free()
	return _exports[bundle]


func _add_stage(make: Callable) -> Node:
	var stage := Node3D.new()
	var building: Node = make.call()
	stage.add_child(building)
	root.add_child(stage)
	add_ground(stage, _bounds_of(_pieces_of(stage)).position.y)
	await wait_until_ready(_pieces_of(stage)[0])
	return stage


func _new_house() -> Node:
	var house := Destructible3D.new()
	house.bundle = load("res://bench/model.rubble")
	return house


func _new_kit_house() -> Node:
	var scene: PackedScene = load("res://demo/kit_house.tscn")
	return scene.instantiate()


func _undermine(step: int, pieces: Array[Destructible3D]) -> void:
	if step > 0:
		return
	var bounds := _bounds_of(pieces)
	for chunk in pieces[0].bundle.get_chunk_count():
		if pieces[0].get_chunk_transform(chunk).origin.y < bounds.position.y + bounds.size.y / 3.0:
			pieces[0].damage_chunk(chunk, INF)


## Round the foot of its walls.
func _throw_grenades(step: int, pieces: Array[Destructible3D]) -> void:
	if step % STEPS_BETWEEN_GRENADES > 0 or step >= GRENADES * STEPS_BETWEEN_GRENADES:
		return
	var way := Vector3.BACK.rotated(Vector3.UP, TAU * step / (GRENADES * STEPS_BETWEEN_GRENADES))
	var centre := way * 3.4 / maxf(absf(way.x), absf(way.z)) + Vector3.UP
	Destructible3D.explode_all(pieces[0].get_world_3d(), centre, GRENADE_FORCE, GRENADE_RADIUS)


func _pieces_of(stage: Node) -> Array[Destructible3D]:
	var pieces: Array[Destructible3D] = []
	pieces.assign(stage.find_children("*", "Destructible3D", true, false))
	return pieces


func _bounds_of(pieces: Array[Destructible3D]) -> AABB:
	var bounds := pieces[0].global_transform * pieces[0].bundle.get_aabb()
	for piece in pieces:
		bounds = bounds.merge(piece.global_transform * piece.bundle.get_aabb())
	return bounds


func _least(times: Array[float], more: Array[float]) -> Array[float]:
	for step in times.size():
		more[step] = minf(more[step], times[step])
	return more
