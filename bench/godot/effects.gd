extends SceneTree
## What RubbleEffects takes of the main thread while a house of the demo is blown up, beside the whole of those steps.

const STEPS := 300


class TimedEffects:
	extends RubbleEffects

	var microseconds := 0

	func _take_cues(cues: Array) -> void:
		var start := Time.get_ticks_usec()
		super(cues)
		microseconds += Time.get_ticks_usec() - start


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var scene: PackedScene = load("res://demo/street.tscn")
	var street := scene.instantiate()
	street.get_node("Effects").set_script(TimedEffects)
	root.add_child(street)
	var effects: TimedEffects = street.get_node("Effects")
	for step in 60:
		OS.delay_msec(5)
		await physics_frame

	var own := PackedFloat64Array()
	var whole := PackedFloat64Array()
	for step in STEPS:
		var start := Time.get_ticks_usec()
		effects.microseconds = 0
		if step in [0, 15, 30]:
			Destructible3D.explode_all(root.world_3d, Vector3(-3.8, 1.0, -2.0 - step / 7.5), 60000.0, 2.2)
		await physics_frame
		own.append(effects.microseconds / 1000.0)
		whole.append((Time.get_ticks_usec() - start) / 1000.0)
	print("Effects: %s. The whole step: %s." % [_describe(own), _describe(whole)])
	street.free()
	quit()


func _describe(milliseconds: PackedFloat64Array) -> String:
	var sum := 0.0
	for time in milliseconds:
		sum += time
	return "%.2f ms a step on average, and %.2f at worst" % [sum / STEPS, Array(milliseconds).max()]
