# SPDX-License-Identifier: MIT
@tool
extends Node
## Bakes models into the project, one after another, and has the editor import what comes of them.

const Importer := preload("importer.gd")
const ModelSettings := preload("model_settings.gd")
const Program := preload("program.gd")


class Job:
	var model: String
	var bundle: String
	## Keys to write in the model's settings first. Null takes one out.
	var changes: Dictionary[String, Variant]
	## In metres, or 0 to leave the scale as it is.
	var height := 0.0
	var report := Program.Report.new()


signal started(job: Job)
signal finished(job: Job)

var is_busy := false

var _program := Program.new()
var _is_importing := false


func _init() -> void:
	add_child(_program)


func _ready() -> void:
	var files := EditorInterface.get_resource_filesystem()
	files.resources_reimporting.connect(_note_import.bind(true))
	files.resources_reimported.connect(_note_import.bind(false))


## Beside the model, or at the top of the project for one that is outside it.
static func bundle_for(model: String) -> String:
	var bundle := ProjectSettings.localize_path(model).get_basename() + ".rubble"
	return bundle if bundle.begins_with("res://") else "res://" + bundle.get_file()


## A job that fails leaves its model's settings and bundle as they were.
func run(jobs: Array[Job]) -> void:
	while is_busy:
		await get_tree().process_frame
	is_busy = true
	var textures: Dictionary[String, bool] = {}
	var bundles: Dictionary[String, Job] = {}
	for job in jobs:
		started.emit(job)
		if bundles.has(job.bundle):
			job.report.error = "%s is the bundle of %s. Rename one of them." % [job.bundle, bundles[job.bundle].model]
			continue
		await _bake(job)
		if job.report.error.is_empty():
			bundles[job.bundle] = job
			_prepare_textures(job.bundle, textures)
			Importer.set_model(job.bundle, job.model)
	await _import(textures.keys())
	await _import(bundles.keys())
	for job in jobs:
		if FileAccess.file_exists(job.model + ModelSettings.SUFFIX) and job.model.begins_with("res://"):
			EditorInterface.get_resource_filesystem().update_file(job.model + ModelSettings.SUFFIX)
		finished.emit(job)
	is_busy = false


func _bake(job: Job) -> void:
	if not FileAccess.file_exists(job.model):
		job.report.error = "There is no file %s. Choose a model." % job.model
		return
	var settings := ModelSettings.new(job.model)
	for key in job.changes:
		settings.set_value(key, job.changes[key])
	if job.height > 0.0:
		await _fit_height(job, settings)
	if job.report.error.is_empty():
		await _bake_with(job, settings, job.bundle)
	if job.report.error:
		settings.restore()


func _bake_with(job: Job, settings: ModelSettings, output: String) -> void:
	job.report.error = settings.save()
	if job.report.error.is_empty():
		job.report = await _program.bake(job.model, output)


## Only the program knows how it reads a file's units and axes, so a trial bake measures the model.
func _fit_height(job: Job, settings: ModelSettings) -> void:
	var scale: float = settings.get_value("scale") if settings.get_value("scale") is float else 1.0
	settings.set_value("scale", scale)
	var folder := DirAccess.create_temp("rubble")
	var trial := folder.get_current_dir().path_join("trial.rubble")
	await _bake_with(job, settings, trial)
	if job.report.error:
		return
	var bundle := RubbleBundle.new()
	bundle.bytes = FileAccess.get_file_as_bytes(trial)
	if bundle.get_aabb().size.y > 0.0:
		scale *= job.height / bundle.get_aabb().size.y
		var five_figures := 4 - floori(log(scale) / log(10.0))
		settings.set_value("scale", String.num(scale, maxi(five_figures, 0)).to_float())


## Gives import options to the bundle's textures that have none yet, and adds those to [param fresh].
static func _prepare_textures(bundle: String, fresh: Dictionary[String, bool]) -> void:
	var wanted := Importer.list_texture_options(bundle, false)
	for path in wanted:
		if not FileAccess.file_exists(path + ".import"):
			var options := ConfigFile.new()
			options.set_value("remap", "importer", "texture")
			for option: String in wanted[path]:
				options.set_value("params", option, wanted[path][option])
			options.save(path + ".import")
			fresh[path] = true


func _import(paths: PackedStringArray) -> void:
	var files := EditorInterface.get_resource_filesystem()
	await _wait_for_editor()
	# Only a scan finds a new folder, such as that of the textures.
	if not Array(paths).all(func(path: String) -> bool: return files.get_filesystem_path(path.get_base_dir()) != null):
		files.scan.call_deferred()
		await files.sources_changed
		await _wait_for_editor()
	for path in paths:
		files.update_file(path)
	if not paths.is_empty():
		files.reimport_files(paths)


## Frames go on while it imports, and it cannot be asked to import more.
func _wait_for_editor() -> void:
	while _is_importing or EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame


func _note_import(_paths: PackedStringArray, has_begun: bool) -> void:
	_is_importing = has_begun
