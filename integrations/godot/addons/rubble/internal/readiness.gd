# SPDX-License-Identifier: MIT
extends RefCounted
## Gets models ready for their first hit, the nearest to the camera first.
##
## Another thread decodes the rest of as many packed bundles as a budget of memory allows. Each step makes a few shapes:
## the standing ones of every model, and those of debris for the decoded. A hit on any other takes effect at once, but
## shows only when its faces come. One of these serves every world, since they share models.

const Model := preload("model.gd")

const BUDGET_SETTING := "rubble/memory/ready_megabytes"
const DEFAULT_BUDGET := 32
const STEPS_BETWEEN_PLANS := 30
## Of its distance: what counts for a model in the middle of the view.
const AIMED_AT_SHARE := 0.1
const MICROSECONDS_A_STEP := 400

static var _shared: WeakRef = weakref(null)

var _destructibles: Dictionary[Destructible3D, bool]
var _steps_to_plan := 0
## Those that are decoded, and not yet in use.
var _decoded: Dictionary[Model, bool]
## For each model that may lack shapes, its nearest instance. The nearest is last.
var _queue: Array[Destructible3D]
## The one that is being decoded.
var _awaited: Model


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
	return _queue.is_empty() and not _awaited and _steps_to_plan > 0


func _step() -> void:
	_steps_to_plan -= 1
	if _awaited and _awaited.has_rest:
		_awaited = null
	if _steps_to_plan <= 0 and not _awaited:
		_plan()
	var until := Time.get_ticks_usec() + MICROSECONDS_A_STEP
	while not _queue.is_empty() and Time.get_ticks_usec() < until:
		var model := _queue[-1].bundle._model
		if not _queue[-1]._instance.warm_up(_decoded.has(model) or model.tables.is_whole()):
			_queue.pop_back()


## Starts on the nearest model that fits and has not been decoded. The very nearest fits whatever its size.
func _plan() -> void:
	_queue = _nearest_of_each_model()
	var megabytes: int = ProjectSettings.get_setting(BUDGET_SETTING, DEFAULT_BUDGET)
	var room := megabytes << 20
	var unwanted := _decoded.duplicate()
	for destructible in _queue:
		var model := destructible.bundle._model
		if model.tables.is_whole() or room <= 0 or model.rest_bytes > room and destructible != _queue[0]:
			continue
		room -= model.rest_bytes
		unwanted.erase(model)
		if not model.has_rest and not _awaited:
			_decoded[model] = true
			_awaited = model
			model.decode_rest()
	_queue.reverse()
	_steps_to_plan = 0 if _awaited else STEPS_BETWEEN_PLANS
	for model: Model in unwanted:
		model.drop_rest()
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
