# SPDX-License-Identifier: MIT
extends RefCounted
## Gets models ready for their first hit, the nearest to the camera first and as many as a budget of memory allows.
##
## Another thread decodes the rest of a packed bundle, and each step then makes a few of its shapes. A hit on a model
## that is not ready does all that at once. One of these serves every world, since they share models.

const Job := preload("job.gd")
const Model := preload("model.gd")

const BUDGET_SETTING := "rubble/memory/ready_megabytes"
const DEFAULT_BUDGET := 32
const STEPS_BETWEEN_PLANS := 30
## Of its distance: what counts for a model in the middle of the view.
const AIMED_AT_SHARE := 0.1
const MICROSECONDS_A_STEP := 400


class Decoding:
	var tables: RubbleTables
	var bytes: int

	func run() -> void:
		bytes = tables.decode_rest()


static var _shared: WeakRef = weakref(null)

var _destructibles: Dictionary[Destructible3D, bool]
var _steps_to_plan := 0
## Those that are decoded, and not yet in use.
var _decoded: Dictionary[Model, bool]
## For each model that is wanted, its nearest instance. The nearest is last.
var _queue: Array[Destructible3D]
var _job: Job


static func share(tree: SceneTree) -> RefCounted:
	var readiness: RefCounted = _shared.get_ref()
	if not readiness:
		readiness = new(tree)
		_shared = weakref(readiness)
	return readiness


func _init(tree: SceneTree) -> void:
	tree.physics_frame.connect(_step)


func add(destructible: Destructible3D) -> void:
	_destructibles[destructible] = true


func remove(destructible: Destructible3D) -> void:
	_destructibles.erase(destructible)
	_queue.erase(destructible)


func is_idle() -> bool:
	return _queue.is_empty() and not _job and _steps_to_plan > 0


func _step() -> void:
	_steps_to_plan -= 1
	if _job:
		return
	if _steps_to_plan <= 0:
		_plan()
	var until := Time.get_ticks_usec() + MICROSECONDS_A_STEP
	while not _queue.is_empty() and Time.get_ticks_usec() < until:
		var model := _queue[-1].bundle._model
		if not model.tables.is_whole() and not _decoded.has(model):
			var decoding := Decoding.new()
			decoding.tables = model.tables
			_job = Job.new(decoding.run, _on_decoded.bind(model, decoding), false)
			return
		if not _queue[-1]._instance.warm_up():
			_queue.pop_back()


func _on_decoded(model: Model, decoding: Decoding) -> void:
	_job = null
	_decoded[model] = true
	# What else fits is known only now.
	if model.rest_bytes < 0:
		_steps_to_plan = 0
	model.rest_bytes = decoding.bytes


func _plan() -> void:
	_steps_to_plan = STEPS_BETWEEN_PLANS
	var megabytes: int = ProjectSettings.get_setting(BUDGET_SETTING, DEFAULT_BUDGET)
	var room := megabytes << 20
	var unwanted := _decoded.duplicate()
	_queue.clear()
	for destructible in _nearest_of_each_model():
		var model := destructible.bundle._model
		if model.tables.is_whole():
			_queue.append(destructible)
		elif room > 0:
			# The last one may go over the budget, so that the nearest is ready whatever its size.
			room -= maxi(model.rest_bytes, 0)
			unwanted.erase(model)
			_queue.append(destructible)
	_queue.reverse()
	for model: Model in unwanted:
		model.tables.drop_rest()
		_decoded.erase(model)


## The nearest first. With no camera, the origin stands in for one.
func _nearest_of_each_model() -> Array[Destructible3D]:
	var nearest: Dictionary[RubbleBundle, Destructible3D] = {}
	var distances: Dictionary[RubbleBundle, float] = {}
	for destructible in _destructibles:
		var camera := destructible.get_viewport().get_camera_3d()
		var eye := camera.global_position if camera else Vector3.ZERO
		var bundle := destructible.bundle
		var bounds := destructible._placement.transform * bundle._model.bounds
		var distance := eye.distance_to(eye.clamp(bounds.position, bounds.end))
		if camera and bounds.intersects_ray(eye, -camera.global_basis.z) != null:
			distance *= AIMED_AT_SHARE
		if distance < distances.get(bundle, INF):
			distances[bundle] = distance
			nearest[bundle] = destructible
	var found: Array[Destructible3D] = []
	found.assign(nearest.values())
	found.sort_custom(
		func(a: Destructible3D, b: Destructible3D) -> bool: return distances[a.bundle] < distances[b.bundle]
	)
	return found
