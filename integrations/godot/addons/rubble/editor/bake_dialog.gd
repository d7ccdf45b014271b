# SPDX-License-Identifier: MIT
@tool
extends ConfirmationDialog
## Asks for a model and a preset, bakes it, and shows what the program has to say.

signal baked(bundle: RubbleBundle)

const Baker := preload("baker.gd")

const MODEL_EXTENSIONS: PackedStringArray = ["glb", "gltf", "fbx", "obj", "dae", "stl", "ply"]
const PRESETS: Dictionary[String, String] = {
	"building": "Building: a house or tower, made hollow",
	"wall": "Wall: a wall, pillar or statue",
	"prop": "Prop: furniture that can be thrown",
	"container": "Container: a barrel, crate or bottle",
}

var model := LineEdit.new()
var preset := OptionButton.new()
var model_scale := SpinBox.new()
var bullets := CheckBox.new()
var messages := RichTextLabel.new()

var _browser := EditorFileDialog.new()


func _init() -> void:
	title = "Make Destructible"
	ok_button_text = "Bake"
	cancel_button_text = "Close"
	dialog_hide_on_ok = false
	confirmed.connect(bake)

	var browse := Button.new()
	browse.text = "Browse..."
	browse.pressed.connect(_browser.popup_file_dialog)
	_browser.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	_browser.add_filter("*." + ", *.".join(MODEL_EXTENSIONS), "Models")
	_browser.file_selected.connect(model.set_text)
	add_child(_browser)
	var model_row := HBoxContainer.new()
	model.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	model_row.add_child(model)
	model_row.add_child(browse)

	for description: String in PRESETS.values():
		preset.add_item(description)
	model_scale.min_value = 0.001
	model_scale.step = 0.001
	model_scale.allow_greater = true
	model_scale.value = 1.0
	bullets.text = "Break every part"
	bullets.tooltip_text = "Otherwise bullets break only props, containers, and parts with _B in their names."

	var grid := GridContainer.new()
	grid.columns = 2
	var rows: Dictionary[String, Control] = {
		"Model": model_row, "Preset": preset, "Scale": model_scale, "Bullets": bullets
	}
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


func open(model_path: String) -> void:
	if model_path:
		model.text = model_path
	messages.text = ""
	popup_centered(Vector2(560, 320) * EditorInterface.get_editor_scale())


func bake() -> void:
	var source := model.text.strip_edges()
	source = source if source.is_absolute_path() else "res://" + source
	if not FileAccess.file_exists(source):
		messages.text = "There is no file %s. Choose a model." % source
		return
	var output := ProjectSettings.localize_path(source).get_basename() + ".rubble"
	if not output.begins_with("res://"):
		output = "res://" + output.get_file()
	var options := PackedStringArray(["--preset", PRESETS.keys()[preset.selected]])
	if model_scale.value != 1.0:
		options.append_array(["--scale", str(model_scale.value)])
	if bullets.button_pressed:
		options.append("--bullet")

	messages.text = "Baking..."
	get_ok_button().disabled = true
	var baker := Baker.new()
	var program: String = EditorInterface.get_editor_settings().get_setting(Baker.PROGRAM_SETTING)
	var task := WorkerThreadPool.add_task(baker.bake.bind(program, source, output, options))
	while not WorkerThreadPool.is_task_completed(task):
		await get_tree().process_frame
	WorkerThreadPool.wait_for_task_completion(task)
	get_ok_button().disabled = false
	if baker.error:
		messages.text = baker.error
		return

	var files := EditorInterface.get_resource_filesystem()
	while files.is_scanning():
		await get_tree().process_frame
	files.update_file(output)
	files.reimport_files([output])
	var bundle: RubbleBundle = load(output)
	if not bundle:
		messages.text = "%s was baked, but this add-on cannot load it. The Output panel says why." % output
		return
	messages.text = "Baked %s in %d chunks." % [output, baker.chunk_count]
	for warning in baker.warnings:
		messages.text += "\n\nWarning: " + warning
	baked.emit(bundle)
	if baker.warnings.is_empty():
		hide()
