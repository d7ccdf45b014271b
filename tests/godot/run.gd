@tool
extends SceneTree
## Runs each test_ method of the suites named after "--", as in "play" or "play:grenade". Any error that the engine or
## a script logs fails the test, unless the test expects it.

const Suite := preload("suite.gd")


class ErrorLog:
	extends Logger

	var errors: PackedStringArray

	func _log_error(
		_function: String, _file: String, _line: int, code: String, rationale: String, _notify: bool, _type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		# Jolt says this, and goes on, when steps outrun its threads on a busy machine.
		if "exceeded the maximum number of jobs" not in code:
			errors.append(code + " " + rationale)


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var error_log := ErrorLog.new()
	OS.add_logger(error_log)
	print("Physics: ", root.world_3d.direct_space_state.get_class())
	var ran := 0
	var failed := 0
	for wanted in OS.get_cmdline_user_args():
		var script: GDScript = load("res://tests/%s_test.gd" % wanted.get_slice(":", 0))
		if not script or not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			var test: String = method.name
			if test.begins_with("test_") and (":" not in wanted or wanted.get_slice(":", 1) in test):
				ran += 1
				failed += 0 if await _passes(script, test, error_log) else 1
	await Suite.let_sounds_go(self)
	OS.remove_logger(error_log)
	print("%d tests ran, and %d failed" % [ran, failed])
	quit(0 if ran > 0 and failed == 0 else 1)


func _passes(script: GDScript, test: String, error_log: ErrorLog) -> bool:
	var suite: Suite = script.new()
	root.add_child(suite)
	error_log.errors.clear()
	seed(1)
	var start := Time.get_ticks_msec()
	await physics_frame
	await suite.call(test)
	suite.check_worlds()
	var failures := suite.failures
	var expected_errors := suite.expected_errors
	if suite.check_count == 0:
		failures.append("it checked nothing")
	suite.queue_free()
	await process_frame
	await process_frame
	for index in maxi(error_log.errors.size(), expected_errors.size()):
		if index >= error_log.errors.size():
			failures.append("no error said: " + expected_errors[index])
		elif index >= expected_errors.size() or expected_errors[index] not in error_log.errors[index]:
			failures.append("logged: " + error_log.errors[index])
	print("%s %s (%d ms)" % ["FAILED" if failures else "passed", test, Time.get_ticks_msec() - start])
	for failure in failures.slice(0, 8):
		print("    ", failure)
	return failures.is_empty()
