# SPDX-License-Identifier: MIT
@tool
extends EditorNode3DGizmoPlugin
## Lets a click select a destructible, and shows the chunks, anchors and joins of those that are selected. One that
## nothing holds is always marked.

const Survey := preload("survey.gd")

const CHUNK_COLOUR := Color(1.0, 0.85, 0.35, 0.8)
const ANCHOR_COLOUR := Color(0.2, 1.0, 0.35)
const JOIN_COLOUR := Color(0.2, 0.7, 1.0)
const UNHELD_COLOUR := Color(1.0, 0.12, 0.1)
## Of a model's diagonal: how far outlines lie off its surface, and half the width of a sign.
const LIFT_SHARE := 0.0008
const SIGN_SHARE := 0.012

var survey := Survey.new()

var _chunk_material := _make_material(CHUNK_COLOUR, false)
var _anchor_material := _make_material(ANCHOR_COLOUR, true)
var _join_material := _make_material(JOIN_COLOUR, true)
var _unheld_material := _make_material(UNHELD_COLOUR, true)
## By the instance id of a bundle's tables, which are new after each bake. Emptied with each new selection.
var _outlines: Dictionary[int, PackedVector3Array]
var _selected: Array[Node]


func _get_gizmo_name() -> String:
	return "Destructible3D"


func _has_gizmo(node: Node3D) -> bool:
	return node is Destructible3D


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var piece := gizmo.get_node_3d() as Destructible3D
	var bundle := piece.bundle
	if not bundle or not bundle.problem.is_empty():
		return
	gizmo.add_collision_triangles(bundle._model.get_whole_mesh().generate_triangle_mesh())
	var lines := list_lines(piece)
	for material in lines:
		if not lines[material].is_empty():
			gizmo.add_lines(lines[material], material)


## The ends of the lines that are to be drawn for a piece, by their material.
func list_lines(piece: Destructible3D) -> Dictionary[Material, PackedVector3Array]:
	var lines: Dictionary[Material, PackedVector3Array] = {}
	var bounds := piece.bundle.get_aabb()
	var finding: Survey.Finding = survey.findings.get(piece)
	if finding and not finding.is_held:
		lines[_unheld_material] = _crossed_box(bounds.grow(bounds.size.length() * SIGN_SHARE))
	if _is_selected(piece):
		lines[_chunk_material] = _outline(piece.bundle)
	if _is_selected(piece) and finding:
		lines[_anchor_material] = _signs(finding.anchors, bounds.size.length() * SIGN_SHARE)
		lines[_join_material] = _signs(finding.joins, bounds.size.length() * SIGN_SHARE / 2.0)
	return lines


func survey_scene() -> void:
	var earlier := survey
	survey = Survey.new()
	var root := EditorInterface.get_edited_scene_root()
	if root and root.is_inside_tree():
		survey.run(root)
	for piece in survey.findings:
		var before: Survey.Finding = earlier.findings.get(piece)
		if _is_selected(piece) or survey.findings[piece].is_held != (before == null or before.is_held):
			piece.update_gizmos()


func follow_selection() -> void:
	var earlier := _selected.filter(func(node: Variant) -> bool: return is_instance_valid(node))
	_selected = EditorInterface.get_selection().get_selected_nodes()
	_outlines.clear()
	for top: Node in earlier + _selected:
		for node: Node in top.find_children("*", "Node3D", true, false) + [top]:
			if node is Destructible3D:
				(node as Destructible3D).update_gizmos()


## Selecting a house shows all its pieces. The root is selected too often for that.
func _is_selected(piece: Node) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	var node := piece
	while node and node not in _selected:
		node = node.get_parent()
	return node and (node == piece or node != root)


func _outline(bundle: RubbleBundle) -> PackedVector3Array:
	var tables := bundle._model.tables.get_instance_id()
	if not _outlines.has(tables):
		var ends := RubbleSurvey.new().outline(tables, bundle.get_aabb().size.length() * LIFT_SHARE)
		_outlines[tables] = Transform3D(Basis(), bundle._model.origin) * ends
	return _outlines[tables]


## An octahedron round each point.
static func _signs(points: PackedVector3Array, radius: float) -> PackedVector3Array:
	var shape := PackedVector3Array()
	for axis in 3:
		for first: float in [-radius, radius]:
			for second: float in [-radius, radius]:
				shape.append_array([Basis.IDENTITY[axis] * first, Basis.IDENTITY[(axis + 1) % 3] * second])
	var ends := PackedVector3Array()
	for point in points:
		ends.append_array(Transform3D(Basis(), point) * shape)
	return ends


## Its edges and the four diagonals through it.
static func _crossed_box(box: AABB) -> PackedVector3Array:
	var ends := PackedVector3Array()
	for from in 8:
		for to in from:
			if from ^ to in [1, 2, 4, 7]:
				ends.append_array([box.get_endpoint(from), box.get_endpoint(to)])
	return ends


static func _make_material(colour: Color, shows_through: bool) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.disable_fog = true
	material.no_depth_test = shows_through
	return material
