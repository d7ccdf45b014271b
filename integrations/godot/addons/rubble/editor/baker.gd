# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## Runs the rubble program on one model.

const PROGRAM_SETTING := "rubble/program"
const HOW_TO_GET_IT := (
	"It is bin/rubble in the package that this add-on came in, or build/rubble once Rubble's source is built. "
	+ "Put it on PATH, or set Editor > Editor Settings > Rubble > Program to it."
)

## Why the bake failed, or empty.
var error: String
var warnings: PackedStringArray
var chunk_count: int


## The full path of [param program], which may be a bare name to look for on PATH. Empty if it is not there.
static func find_program(program: String) -> String:
	if program.is_absolute_path():
		return ProjectSettings.globalize_path(program) if FileAccess.file_exists(program) else ""
	var is_windows := OS.get_name() == "Windows"
	for folder in OS.get_environment("PATH").split(";" if is_windows else ":", false):
		var path := folder.path_join(program + (".exe" if is_windows and program.get_extension().is_empty() else ""))
		if FileAccess.file_exists(path):
			return path
	return ""


## Waits for the program, so give it a thread.
func bake(program: String, model: String, bundle: String, options: PackedStringArray) -> void:
	var path := find_program(program)
	if path.is_empty():
		error = 'The program "%s" was not found. %s' % [program, HOW_TO_GET_IT]
		return
	var folder := DirAccess.create_temp("rubble")
	var report := folder.get_current_dir().path_join("report.json")
	var arguments := PackedStringArray(["bake", ProjectSettings.globalize_path(model), "--quiet", "--report", report])
	arguments.append_array(["--output", ProjectSettings.globalize_path(bundle)])
	# OS.execute would pass the names through a shell.
	var process := OS.execute_with_pipe(path, arguments + options)
	if process.is_empty():
		error = "%s could not be started. %s" % [path, HOW_TO_GET_IT]
		return
	var pipe: FileAccess = process.stderr
	var complaint := _read_to_end(pipe)
	var id: int = process.pid
	while OS.is_process_running(id):
		OS.delay_msec(5)
	var has_report := _read_report(report)
	if error.is_empty() and (OS.get_process_exit_code(id) != 0 or not has_report):
		error = complaint if complaint else "%s did not bake the model. %s" % [path, HOW_TO_GET_IT]


static func _read_to_end(pipe: FileAccess) -> String:
	var bytes := PackedByteArray()
	var more := pipe.get_buffer(4096)
	while not more.is_empty():
		bytes.append_array(more)
		more = pipe.get_buffer(4096)
	return bytes.get_string_from_utf8().strip_edges()


func _read_report(path: String) -> bool:
	var json := JSON.new()
	if json.parse(FileAccess.get_file_as_string(path)) != OK:
		return false
	for model: Dictionary in json.data.models:
		if model.error != null:
			error = model.error
			continue
		chunk_count = model.chunks
		for warning: Dictionary in model.warnings:
			warnings.append("%s (%s)" % [warning.message, warning.code])
	return true
