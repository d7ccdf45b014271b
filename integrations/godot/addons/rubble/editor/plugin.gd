# SPDX-License-Identifier: MIT
@tool
extends EditorPlugin
## Puts the add-on's menu items, importer, gizmos and export checks into the editor.

const BakeDialog := preload("bake_dialog.gd")
const Baker := preload("baker.gd")
const Exporter := preload("exporter.gd")
const Gizmos := preload("gizmos.gd")
const Importer := preload("importer.gd")
const Program := preload("program.gd")
const Readiness := preload("../internal/readiness.gd")
const Watcher := preload("watcher.gd")
const World := preload("../internal/world.gd")

const MENU_ITEM := "Make Destructible..."
## From the last edit until the scene is surveyed again.
const SURVEY_SECONDS := 0.3
## In metres, between bundles that are added together.
const GAP := 0.5


class FileMenu:
	extends EditorContextMenuPlugin

	signal models_chosen(paths: PackedStringArray)
	signal bundles_chosen(bundles: Array)

	func _popup_menu(paths: PackedStringArray) -> void:
		var models := BakeDialog.find_models(paths)
		if not models.is_empty():
			add_context_menu_item(MENU_ITEM, func(_paths: Variant) -> void: models_chosen.emit(models))
		var bundles := Array(paths).filter(func(path: String) -> bool: return path.ends_with(".rubble"))
		if not bundles.is_empty():
			var choose := func(_paths: Variant) -> void: bundles_chosen.emit(bundles.map(ResourceLoader.load))
			add_context_menu_item("Add to Scene", choose)


var dialog: BakeDialog
var gizmos := Gizmos.new()

var _importer := Importer.new()
var _exporter := Exporter.new()
var _file_menu := FileMenu.new()
var _baker := Baker.new()
var _watcher := Watcher.new(_baker)
var _survey_timer := Timer.new()


func _init() -> void:
	for child: Node in [_baker, _watcher, _survey_timer]:
		add_child(child)
	_survey_timer.one_shot = true
	_survey_timer.wait_time = SURVEY_SECONDS
	_survey_timer.timeout.connect(gizmos.survey_scene)
	_file_menu.bundles_chosen.connect(add_to_scene)
	resource_saved.connect(_watcher.start.unbind(1))


func _enter_tree() -> void:
	_declare_settings()
	add_import_plugin(_importer)
	add_export_plugin(_exporter)
	dialog = BakeDialog.new(_baker)
	dialog.baked.connect(_on_baked)
	EditorInterface.get_base_control().add_child(dialog)
	add_tool_menu_item(MENU_ITEM, dialog.open.bind(PackedStringArray()))
	_file_menu.models_chosen.connect(dialog.open)
	add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM, _file_menu)
	add_node_3d_gizmo_plugin(gizmos)
	EditorInterface.get_selection().selection_changed.connect(gizmos.follow_selection)
	for edited: Signal in [get_undo_redo().version_changed, get_undo_redo().history_changed]:
		edited.connect(_survey_timer.start)
	for changed: Signal in [scene_changed, EditorInterface.get_resource_filesystem().resources_reimported]:
		changed.connect(_survey_timer.start.unbind(1))


func _exit_tree() -> void:
	EditorInterface.get_selection().selection_changed.disconnect(gizmos.follow_selection)
	remove_node_3d_gizmo_plugin(gizmos)
	remove_context_menu_plugin(_file_menu)
	remove_tool_menu_item(MENU_ITEM)
	dialog.queue_free()
	remove_export_plugin(_exporter)
	remove_import_plugin(_importer)


## Side by side, as one step of the scene's history.
func add_to_scene(bundles: Array) -> void:
	var destructibles: Array[Destructible3D] = []
	var right := 0.0
	for bundle: RubbleBundle in bundles.filter(is_instance_valid):
		var destructible := Destructible3D.new()
		destructible.name = bundle.resource_path.get_file().get_slice(".", 0).to_pascal_case()
		destructible.bundle = bundle
		destructible.position.x = 0.0 if destructibles.is_empty() else right + GAP - bundle.get_aabb().position.x
		right = destructible.position.x + bundle.get_aabb().end.x
		destructibles.append(destructible)
	if destructibles.is_empty():
		return
	if not EditorInterface.get_edited_scene_root():
		var level := Node3D.new()
		level.name = "Level"
		EditorInterface.add_root_node(level)
	var root := EditorInterface.get_edited_scene_root()
	var history := get_undo_redo()
	history.create_action("Add Destructible", UndoRedo.MERGE_DISABLE, root)
	for destructible in destructibles:
		history.add_do_method(root, "add_child", destructible, true)
		history.add_do_property(destructible, "owner", root)
		history.add_do_reference(destructible)
		history.add_undo_method(root, "remove_child", destructible)
	history.commit_action()
	EditorInterface.edit_node(destructibles[0])


func _declare_settings() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(Program.SETTING):
		settings.set_setting(Program.SETTING, Program.DEFAULT)
	settings.set_initial_value(Program.SETTING, Program.DEFAULT, false)
	settings.add_property_info({name = Program.SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_GLOBAL_FILE})
	_declare_project_setting(World.BUDGET_SETTING, World.DEFAULT_BUDGET)
	_declare_project_setting(Readiness.BUDGET_SETTING, Readiness.DEFAULT_BUDGET)


static func _declare_project_setting(setting: String, default: Variant) -> void:
	if not ProjectSettings.has_setting(setting):
		ProjectSettings.set_setting(setting, default)
	ProjectSettings.set_initial_value(setting, default)
	ProjectSettings.set_as_basic(setting, true)


## A scene that uses the bundle already has just been updated, and gets no second copy.
func _on_baked(bundle: RubbleBundle) -> void:
	var root := EditorInterface.get_edited_scene_root()
	for node: Node in root.find_children("*", "Node3D") + [root] if root else []:
		if node is Destructible3D and (node as Destructible3D).bundle == bundle:
			return
	add_to_scene([bundle])
