# SPDX-License-Identifier: MIT
@tool
extends Node
## Finds the rubble program, and runs it on one model while the editor goes on.

const SETTING := "rubble/program"
const DEFAULT := "rubble"
const HOW_TO_GET_IT := (
	"It is bin/rubble in Rubble's package, or build/rubble once Rubble's source is built. "
	+ "Put it on PATH, or set Editor > Editor Settings > Rubble > Program to it."
)


class Report:
	## Why the bake failed, or empty.
	var error: String
	var warnings: PackedStringArray


var _process_id := -1


## The full path of the program that the editor's setting names, or else of the add-on's own copy, or else of the one
## on PATH. Empty if there is none.
static func find() -> String:
	var program: String = EditorInterface.get_editor_settings().get_setting(SETTING)
	if program.is_absolute_path():
		return ProjectSettings.globalize_path(program) if FileAccess.file_exists(program) else ""
	var is_windows := OS.get_name() == "Windows"
	var file := program if program else DEFAULT
	file += ".exe" if is_windows and file.get_extension().is_empty() else ""
	var own := ProjectSettings.globalize_path("res://addons/rubble/program".path_join(file))
	# There are packages for these two systems only, and a project may be opened on another.
	if FileAccess.file_exists(own) and (is_windows or OS.get_name() == "Linux" and OS.has_feature("x86_64")):
		# Unpacking a zip may have lost it.
		if not is_windows and not FileAccess.get_unix_permissions(own) & FileAccess.UNIX_EXECUTE_OWNER:
			FileAccess.set_unix_permissions(own, FileAccess.get_unix_permissions(own) | FileAccess.UNIX_EXECUTE_OWNER)
		return own
	for folder in OS.get_environment("PATH").split(";" if is_windows else ":", false):
		if FileAccess.file_exists(folder.path_join(file)):
			return folder.path_join(file)
	return ""


func _exit_tree() -> void:
	# The program replaces a bundle whole or not at all.
	if _process_id >= 0:
		OS.kill(_process_id)


## Every option comes from the model's settings, so that the command line gives the same bundle.
func bake(model: String, bundle: String) -> Report:
	var report := Report.new()
	var path := find()
	if path.is_empty():
		var wanted: String = EditorInterface.get_editor_settings().get_setting(SETTING)
		report.error = 'The program "%s" was not found. %s' % [wanted, HOW_TO_GET_IT]
		return report
	var folder := DirAccess.create_temp("rubble")
	var report_path := folder.get_current_dir().path_join("report.json")
	var arguments := PackedStringArray(["bake", ProjectSettings.globalize_path(model), "--quiet"])
	arguments.append_array(["--report", report_path, "--output", ProjectSettings.globalize_path(bundle)])
	# OS.execute would pass the names through a shell.
	var process := OS.execute_with_pipe(path, arguments, false)
	if process.is_empty():
		report.error = "%s could not be started. %s" % [path, HOW_TO_GET_IT]
		return report
	var pipe: FileAccess = process.stderr
	var complaint := PackedByteArray()
	_process_id = process.pid
	while OS.is_process_running(_process_id):
		complaint.append_array(pipe.get_buffer(pipe.get_length()))
		await get_tree().process_frame
	complaint.append_array(pipe.get_buffer(pipe.get_length()))
	var has_failed := OS.get_process_exit_code(_process_id) != 0
	_process_id = -1
	if (not _read(report_path, report) or has_failed) and report.error.is_empty():
		report.error = complaint.get_string_from_utf8().strip_edges()
		report.error = report.error if report.error else "%s did not bake the model. %s" % [path, HOW_TO_GET_IT]
	return report


static func _read(path: String, report: Report) -> bool:
	var json := JSON.new()
	if not FileAccess.file_exists(path) or json.parse(FileAccess.get_file_as_string(path)) != OK:
		return false
	for model: Dictionary in json.data.models:
		if model.error != null:
			report.error = model.error
			continue
		for warning: Dictionary in model.warnings:
			report.warnings.append("%s (%s)" % [warning.message, warning.code])
	return true
