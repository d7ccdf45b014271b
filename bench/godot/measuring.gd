extends SceneTree
## What the benchmarks share. Each has a method _run.


func _initialize() -> void:
	call_deferred(&"_run")


static func median(values: Array) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]


static func add_ground(parent: Node, height: float) -> void:
	var box := BoxShape3D.new()
	box.size = Vector3(2000, 2, 2000)
	var ground := StaticBody3D.new()
	ground.shape_owner_add_shape(ground.create_shape_owner(ground), box)
	ground.position.y = height - 1.0
	parent.add_child(ground)


## In milliseconds: all that the main thread does but render. [param act] takes the number of each step, at its start.
func time_steps(count: int, act: Callable) -> Array[float]:
	var times: Array[float] = []
	await physics_frame
	for step in count:
		var start := Time.get_ticks_usec()
		act.call(step)
		await physics_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	return times


## Gives other threads the time that a game's first seconds would.
func wait_until_ready(destructible: Destructible3D) -> void:
	for step in 20000:
		if step < 30 or not destructible._readiness.is_idle():
			OS.delay_usec(500)
			await physics_frame
