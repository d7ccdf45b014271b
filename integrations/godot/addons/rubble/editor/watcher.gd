# SPDX-License-Identifier: MIT
@tool
extends Timer
## Bakes again each bundle that the dialog made, when its model or that model's settings change.

const Baker := preload("baker.gd")
const Importer := preload("importer.gd")
const ModelSettings := preload("model_settings.gd")

## Saving a model writes several files, and these seconds let them all arrive.
const QUIET_SECONDS := 0.5

var _baker: Baker
## For each bundle, what its sources were like when it was last baked or first seen.
var _stamps: Dictionary[String, Dictionary]


func _init(baker: Baker = null) -> void:
	_baker = baker
	one_shot = true
	wait_time = QUIET_SECONDS


func _ready() -> void:
	timeout.connect(_bake_what_changed)
	_baker.finished.connect(_on_finished)
	var files := EditorInterface.get_resource_filesystem()
	files.filesystem_changed.connect(start)
	files.resources_reimported.connect(start.unbind(1))
	EditorInterface.get_file_system_dock().files_moved.connect(_on_file_moved)
	start()


func _notification(what: int) -> void:
	# The editor does not tell of a change to a file that it does not import.
	if what == NOTIFICATION_APPLICATION_FOCUS_IN and is_inside_tree():
		start()


func _bake_what_changed() -> void:
	var files := EditorInterface.get_resource_filesystem()
	if _baker.is_busy or files.is_scanning():
		start()
		return
	var jobs: Array[Baker.Job] = []
	for bundle in _bundles_in(files.get_filesystem()):
		var model := Importer.get_model(bundle)
		if model.is_empty() or not FileAccess.file_exists(model) or not _has_changed(bundle, _stamp_of(model)):
			continue
		var job := Baker.Job.new()
		job.model = model
		job.bundle = bundle
		jobs.append(job)
	if jobs.is_empty():
		return
	var stamps := _stamps.duplicate()
	await _baker.run(jobs)
	for job in jobs:
		# A change that came during the bake is still to be baked.
		_stamps[job.bundle] = stamps[job.bundle]
		if job.report.error:
			push_error("%s was not baked again: %s" % [job.bundle, job.report.error])
			continue
		print("Rubble baked %s again." % job.bundle)
		for warning in job.report.warnings:
			push_warning("%s: %s" % [job.model, warning])
	start()


func _has_changed(bundle: String, stamp: Dictionary) -> bool:
	var earlier: Variant = _stamps.get(bundle)
	_stamps[bundle] = stamp
	if earlier != null:
		return stamp != earlier
	var baked := FileAccess.get_modified_time(bundle)
	return stamp.values().any(func(of_file: Array) -> bool: return of_file[0] > baked)


func _on_finished(job: Baker.Job) -> void:
	if job.report.error.is_empty():
		_stamps[job.bundle] = _stamp_of(job.model)


## A model takes its settings along, and its bundle keeps track of it.
func _on_file_moved(from: String, to: String) -> void:
	if FileAccess.file_exists(from + ModelSettings.SUFFIX) and not FileAccess.file_exists(to + ModelSettings.SUFFIX):
		DirAccess.rename_absolute(from + ModelSettings.SUFFIX, to + ModelSettings.SUFFIX)
	var bundle := Baker.bundle_for(from)
	if from == bundle:
		var model := from.get_base_dir().path_join(Importer.get_model(to).get_file())
		if not FileAccess.file_exists(Importer.get_model(to)) and FileAccess.file_exists(model):
			Importer.set_model(to, model)
	elif FileAccess.file_exists(bundle) and Importer.get_model(bundle) == from:
		Importer.set_model(bundle, to)


## The time of each file that a bake of the model may read. Times are in whole seconds, so settings go by content too.
static func _stamp_of(model: String) -> Dictionary:
	var paths := PackedStringArray([model, model + ModelSettings.SUFFIX, model.get_basename() + ".bin"])
	if model.get_extension().to_lower() == "obj":
		paths.append(_find_material_library(model))
	if FileAccess.file_exists(model + ".import") and ResourceLoader.exists(model):
		for dependency in ResourceLoader.get_dependencies(model):
			paths.append(dependency.get_slice("::", 2) if "::" in dependency else dependency)
	var folder := ProjectSettings.globalize_path(model).get_base_dir()
	while not FileAccess.file_exists(folder.path_join("rubble.json")) and folder != folder.get_base_dir():
		folder = folder.get_base_dir()
	paths.append(folder.path_join("rubble.json"))
	var stamp := {}
	for path in paths:
		if FileAccess.file_exists(path):
			var content := FileAccess.get_md5(path) if path.ends_with(".json") else str(FileAccess.get_size(path))
			stamp[path] = [FileAccess.get_modified_time(path), content]
	return stamp


## An OBJ file names it near its top.
static func _find_material_library(model: String) -> String:
	var file := FileAccess.open(model, FileAccess.READ)
	for index in 20 if file else 0:
		var line := file.get_line()
		if line.begins_with("mtllib "):
			return model.get_base_dir().path_join(line.trim_prefix("mtllib ").strip_edges())
	return model.get_basename() + ".mtl"


static func _bundles_in(folder: EditorFileSystemDirectory) -> PackedStringArray:
	var bundles := PackedStringArray()
	for index in folder.get_file_count():
		if folder.get_file(index).ends_with(".rubble"):
			bundles.append(folder.get_file_path(index))
	for index in folder.get_subdir_count():
		bundles.append_array(_bundles_in(folder.get_subdir(index)))
	return bundles
