# SPDX-License-Identifier: MIT
@tool
extends ConfirmationDialog
## Asks for models and their settings, bakes them, and shows what came of each.

## Only when one model was baked.
signal baked(bundle: RubbleBundle)

const Baker := preload("baker.gd")
const ModelSettings := preload("model_settings.gd")
const Substance := preload("../effects/substance.gd")

enum Sizing { SCALE, HEIGHT }

const MODEL_EXTENSIONS: PackedStringArray = ["glb", "gltf", "fbx", "obj", "dae", "stl", "ply"]
const PRESETS: Dictionary[String, Variant] = {
	"Building: a house or tower, made hollow": "building",
	"Wall: a wall, pillar, statue or piece of a kit": "wall",
	"Prop: furniture that can be thrown": "prop",
	"Container: a barrel, crate or bottle": "container",
	"As rubble.json says": null,
}


## Chooses the value of one key of the settings. Null leaves the key out.
class Choice:
	extends OptionButton

	var values: Array

	func _init(options: Dictionary, tip: String) -> void:
		tooltip_text = tip
		values = options.values()
		for caption: String in options:
			add_item(caption)

	func get_value() -> Variant:
		return values[selected]

	## One that was written by hand is added.
	func set_value(value: Variant) -> void:
		var index := values.find_custom(ModelSettings.is_same_value.bind(value))
		if index < 0:
			index = values.size()
			values.append(value)
			add_item(str(value).trim_suffix(".0"))
		select(index)


## By their keys in the settings.
var choices: Dictionary[String, Choice] = {
	preset = Choice.new(PRESETS, "What kind of thing it is."),
	surface = Choice.new(_list_surfaces(), "What it is made of, where its materials' names do not say."),
	chunks = Choice.new(
		{"As the preset says": null, "30": 30, "60": 60, "120": 120, "250": 250, "500": 500, "1000": 1000},
		"The pieces that fall, each as a rigid body."
	),
	chips = Choice.new(
		{"As the preset says": null, "None": 0, "By size": "auto", "500": 500, "2000": 2000, "8000": 8000},
		"The small pieces that bullets knock out of chunks, in all."
	),
	bullet = Choice.new(
		{"As the preset and tags say": null, "Break every part": true, "Break nothing": false},
		"Bullets break props, containers, and parts with _B in their names."
	),
}
var sizing := OptionButton.new()
var amount := SpinBox.new()
var messages := RichTextLabel.new()

var _baker: Baker
var _models: PackedStringArray
## What the controls showed for the first model. Only what differs is written to a model that has settings.
var _shown: Dictionary[String, Variant]
var _models_button := Button.new()
var _browser := EditorFileDialog.new()


## Those among the paths, and in the folders among them.
static func find_models(paths: PackedStringArray) -> PackedStringArray:
	var models := PackedStringArray()
	for path in paths:
		if not DirAccess.dir_exists_absolute(path):
			if path.get_extension().to_lower() in MODEL_EXTENSIONS:
				models.append(path)
		elif not FileAccess.file_exists(path.path_join(".gdignore")):
			for entry in DirAccess.get_files_at(path) + DirAccess.get_directories_at(path):
				if not entry.begins_with("."):
					models.append_array(find_models([path.path_join(entry)]))
	return models


func _init(baker: Baker = null) -> void:
	_baker = baker
	title = "Make Destructible"
	ok_button_text = "Bake"
	cancel_button_text = "Close"
	dialog_hide_on_ok = false
	confirmed.connect(bake)

	_browser.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILES
	_browser.add_filter("*." + ", *.".join(MODEL_EXTENSIONS), "Models")
	_browser.files_selected.connect(set_models)
	add_child(_browser)
	_models_button.pressed.connect(_browser.popup_file_dialog)
	_models_button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	_models_button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS

	var rows: Dictionary[String, Control] = {
		Models = _models_button,
		Preset = choices.preset,
		Size = _make_size_row(),
		Surface = choices.surface,
		Chunks = choices.chunks,
		Chips = choices.chips,
		Bullets = choices.bullet,
	}
	var grid := GridContainer.new()
	grid.columns = 2
	for caption in rows:
		var label := Label.new()
		label.text = caption
		grid.add_child(label)
		rows[caption].size_flags_horizontal = Control.SIZE_EXPAND_FILL
		grid.add_child(rows[caption])
	messages.size_flags_vertical = Control.SIZE_EXPAND_FILL
	messages.selection_enabled = true
	var column := VBoxContainer.new()
	column.add_child(grid)
	column.add_child(messages)
	add_child(column)


func open(models: PackedStringArray) -> void:
	set_models(models if models else _models)
	popup_centered(Vector2(620, 480) * EditorInterface.get_editor_scale())


func set_models(models: PackedStringArray) -> void:
	_models = models
	_models_button.text = "%d models" % models.size() if models.size() > 1 else models[0] if models else "Choose..."
	_models_button.tooltip_text = "\n".join(models.slice(0, 30))
	messages.text = ""
	_show_settings()


func bake() -> void:
	if _models.is_empty():
		messages.text = "Choose a model."
		return
	var jobs: Array[Baker.Job] = []
	for model in _models:
		jobs.append(_make_job(model))
	get_ok_button().disabled = true
	var show_progress := func(job: Baker.Job) -> void:
		messages.text = "Baking %s (%d of %d)..." % [job.model.get_file(), jobs.find(job) + 1, jobs.size()]
	_baker.started.connect(show_progress)
	await _baker.run(jobs)
	_baker.started.disconnect(show_progress)
	get_ok_button().disabled = false

	var paragraphs := PackedStringArray()
	var done := jobs.filter(func(job: Baker.Job) -> bool: return job.report.error.is_empty())
	if jobs.size() > 1:
		paragraphs.append("Baked %d of %d. To place a bundle, right-click it and choose Add to Scene." % [
			done.size(), jobs.size()
		])
	for job in jobs:
		paragraphs.append(_describe(job))
	messages.text = "\n\n".join(paragraphs)
	if done.size() == jobs.size():
		_show_settings()
		var bundle: RubbleBundle = load(jobs[0].bundle) if jobs.size() == 1 else null
		if bundle:
			baked.emit(bundle)


static func _list_surfaces() -> Dictionary:
	var surfaces := {"As the names and the preset say": null}
	for surface in Substance.SURFACES:
		surfaces[surface.capitalize()] = surface
	return surfaces


func _make_size_row() -> Control:
	sizing.add_item("Scale by", Sizing.SCALE)
	sizing.add_item("Height in metres", Sizing.HEIGHT)
	amount.min_value = 0.0001
	amount.step = 0.0001
	amount.custom_arrow_step = 0.1
	amount.allow_greater = true
	amount.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	var row := HBoxContainer.new()
	row.add_child(sizing)
	row.add_child(amount)
	return row


func _show_settings() -> void:
	var settings := ModelSettings.new(_models[0]) if _models else null
	for key in choices:
		choices[key].set_value(settings.get_value(key) if settings else null)
	var scale: Variant = settings.get_value("scale") if settings else null
	sizing.select(Sizing.SCALE)
	amount.value = scale if scale is float else 1.0
	_shown = _read_controls()
	if not settings or not settings.existed:
		choices.preset.select(0)


func _read_controls() -> Dictionary[String, Variant]:
	var values: Dictionary[String, Variant] = {}
	for key in choices:
		values[key] = choices[key].get_value()
	if sizing.selected == Sizing.SCALE:
		values.scale = snappedf(amount.value, amount.step)
	return values


func _make_job(model: String) -> Baker.Job:
	var job := Baker.Job.new()
	job.model = model
	job.bundle = Baker.bundle_for(model)
	job.height = amount.value if sizing.selected == Sizing.HEIGHT else 0.0
	var settings := ModelSettings.new(model)
	var values := _read_controls()
	for key in values:
		var is_changed := not ModelSettings.is_same_value(values[key], _shown.get(key))
		# A scale of 1 that nobody asked for would override that of rubble.json.
		if is_changed or not settings.existed and (key != "scale" or values[key] != 1.0):
			job.changes[key] = values[key]
	if settings.get_value("textures") == null:
		job.changes.textures = "shared"
	return job


static func _describe(job: Baker.Job) -> String:
	if job.report.error:
		return "%s was not baked: %s" % [job.model.get_file(), job.report.error]
	var bundle: RubbleBundle = load(job.bundle)
	if not bundle:
		return "%s was baked, but this add-on cannot load it. The Output panel says why." % job.bundle
	var extent := bundle.get_aabb().size
	var chips := bundle.get_chip_count()
	var surfaces := {}
	for material in bundle.get_materials().size():
		surfaces[bundle._model.tables.get_material(material).surface] = true
	var lines := PackedStringArray([job.bundle])
	lines.append("%s m wide, %s m high and %s m deep. %s kg of %s, in %d chunks%s." % [
		_rounded(extent.x), _rounded(extent.y), _rounded(extent.z), _rounded(bundle.get_mass()),
		", ".join(surfaces.keys()), bundle.get_chunk_count(), " and %d chips" % chips if chips else ""
	])
	for warning in job.report.warnings:
		lines.append("Warning: " + warning)
	return "\n".join(lines)


## To three figures, or to a whole number.
static func _rounded(value: float) -> String:
	var decimals := clampi(2 - floori(log(maxf(value, 1e-9)) / log(10.0)), 0, 9)
	return String.num(value, decimals).trim_suffix(".0")
