# SPDX-License-Identifier: MIT
@tool
extends EditorPlugin
## Adds Make Destructible to the Tools menu and to a model's menu, and lets a click select a destructible.

const BakeDialog := preload("bake_dialog.gd")
const Baker := preload("baker.gd")
const Importer := preload("importer.gd")
const World := preload("../internal/world.gd")

const MENU_ITEM := "Make Destructible..."


class ModelMenu:
	extends EditorContextMenuPlugin

	var dialog: BakeDialog

	func _popup_menu(paths: PackedStringArray) -> void:
		if paths.size() == 1 and paths[0].get_extension().to_lower() in BakeDialog.MODEL_EXTENSIONS:
			add_context_menu_item(MENU_ITEM, func(_paths: Variant) -> void: dialog.open(paths[0]))


class Picking:
	extends EditorNode3DGizmoPlugin

	func _get_gizmo_name() -> String:
		return "Destructible3D"

	func _has_gizmo(node: Node3D) -> bool:
		return node is Destructible3D

	func _redraw(gizmo: EditorNode3DGizmo) -> void:
		gizmo.clear()
		var bundle := (gizmo.get_node_3d() as Destructible3D).bundle
		if bundle and bundle.problem.is_empty():
			gizmo.add_collision_triangles(bundle._model.get_whole_mesh().generate_triangle_mesh())


var dialog: BakeDialog

var _importer := Importer.new()
var _model_menu := ModelMenu.new()
var _picking := Picking.new()


func _enter_tree() -> void:
	_declare_settings()
	add_import_plugin(_importer)
	dialog = BakeDialog.new()
	dialog.baked.connect(_add_to_scene)
	EditorInterface.get_base_control().add_child(dialog)
	add_tool_menu_item(MENU_ITEM, dialog.open.bind(""))
	_model_menu.dialog = dialog
	add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM, _model_menu)
	add_node_3d_gizmo_plugin(_picking)


func _exit_tree() -> void:
	remove_node_3d_gizmo_plugin(_picking)
	remove_context_menu_plugin(_model_menu)
	remove_tool_menu_item(MENU_ITEM)
	dialog.queue_free()
	remove_import_plugin(_importer)


func _declare_settings() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(Baker.PROGRAM_SETTING):
		settings.set_setting(Baker.PROGRAM_SETTING, "rubble")
	settings.set_initial_value(Baker.PROGRAM_SETTING, "rubble", false)
	settings.add_property_info({name = Baker.PROGRAM_SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_GLOBAL_FILE})
	if not ProjectSettings.has_setting(World.BUDGET_SETTING):
		ProjectSettings.set_setting(World.BUDGET_SETTING, World.DEFAULT_BUDGET)
	ProjectSettings.set_initial_value(World.BUDGET_SETTING, World.DEFAULT_BUDGET)
	ProjectSettings.set_as_basic(World.BUDGET_SETTING, true)


## A scene that uses the bundle already has just been updated, and gets no second copy.
func _add_to_scene(bundle: RubbleBundle) -> void:
	var root := EditorInterface.get_edited_scene_root()
	for node: Node in root.find_children("*", "Node3D") + [root] if root else []:
		if node is Destructible3D and (node as Destructible3D).bundle == bundle:
			return
	var destructible := Destructible3D.new()
	destructible.name = bundle.resource_path.get_file().get_slice(".", 0).to_pascal_case()
	destructible.bundle = bundle
	if not root:
		EditorInterface.add_root_node(destructible)
		return
	var history := get_undo_redo()
	history.create_action("Make Destructible", UndoRedo.MERGE_DISABLE, root)
	history.add_do_method(root, "add_child", destructible, true)
	history.add_do_property(destructible, "owner", root)
	history.add_do_reference(destructible)
	history.add_undo_method(root, "remove_child", destructible)
	history.commit_action()
	EditorInterface.edit_node(destructible)
