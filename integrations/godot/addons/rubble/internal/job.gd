# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## Work on another thread. Letting go of a job waits for its end.

enum Lane {
	## In Godot's pool, after what is urgent.
	SLOW,
	URGENT,
	## For long work that is urgent too. In the pool it could take the last free thread, which physics waits for.
	OWN_THREAD,
}

var _task: int
var _thread: Thread
## A callable does not keep its object alive.
var _worker: Object


## [param done] is called on the main thread, if its object is still there. [param work] must not lead to that object.
func _init(work: Callable, done: Callable, lane: Lane) -> void:
	_worker = work.get_object()
	if lane == Lane.OWN_THREAD:
		_thread = Thread.new()
		_thread.start(_run.bind(work, done))
	else:
		_task = WorkerThreadPool.add_task(_run.bind(work, done), lane == Lane.URGENT)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _thread:
		_thread.wait_to_finish()
	elif what == NOTIFICATION_PREDELETE:
		WorkerThreadPool.wait_for_task_completion(_task)


static func _run(work: Callable, done: Callable) -> void:
	work.call()
	done.call_deferred()
