# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## Work on another thread. Letting go of a job waits for its end.

var _task: int
## A callable does not keep its object alive.
var _worker: Object


## [param done] is called on the main thread, if its object is still there. [param work] must not lead to that object.
func _init(work: Callable, done: Callable, is_urgent: bool) -> void:
	_worker = work.get_object()
	_task = WorkerThreadPool.add_task(_run.bind(work, done), is_urgent)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		WorkerThreadPool.wait_for_task_completion(_task)


static func _run(work: Callable, done: Callable) -> void:
	work.call()
	done.call_deferred()
