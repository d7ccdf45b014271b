# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## Works out what would hold each destructible of a scene in play, by asking the runtime.

const Level := preload("../internal/level.gd")
const Placement := preload("../internal/placement.gd")

## Placing takes a step or two. This only keeps the editor from ever hanging.
const MOST_STEPS := 16
## In metres: in a scene with no ground, what starts this near the bottom is taken to stand on it.
const GROUND_REACH := 0.15


## Points are in the node's own space.
class Finding:
	var anchors: PackedVector3Array
	var joins: PackedVector3Array
	## False if it and all that is joined to it would hang in the air.
	var is_held := false


var findings: Dictionary[Destructible3D, Finding]

var _grounded: Dictionary[Destructible3D, bool]
var _neighbours: Dictionary[Destructible3D, PackedInt64Array]
var _hull := ConvexPolygonShape3D.new()
var _overlap := PhysicsShapeQueryParameters3D.new()


func run(root: Node) -> void:
	_hull.margin = 0.0
	_overlap.shape = _hull
	var pieces: Array[Destructible3D] = []
	var has_ground := false
	for node: Node in root.find_children("*", "Node3D", true, false) + [root]:
		var piece := node as Destructible3D
		if piece and _is_usable(piece):
			pieces.append(piece)
		has_ground = has_ground or Level.owner_of(node) != null and node.get(&"use_collision") != false
	_place(pieces)
	if not has_ground:
		_ground_the_lowest(pieces)

	var held: Array[Destructible3D] = []
	held.assign(_grounded.keys())
	while not held.is_empty():
		var piece: Destructible3D = held.pop_back()
		if findings.has(piece) and not findings[piece].is_held:
			findings[piece].is_held = true
			for id in _neighbours[piece]:
				held.append(instance_from_id(id))


static func _is_usable(piece: Destructible3D) -> bool:
	if not piece.bundle or not piece.bundle.problem.is_empty():
		return false
	return Placement.problem_with(piece.global_transform).is_empty()


func _place(pieces: Array[Destructible3D]) -> void:
	var runtime := RubbleSurvey.new()
	runtime.begin(_touches)
	for piece in pieces:
		var placement := Placement.new(piece.global_transform, piece.bundle._model.origin)
		var tables := piece.bundle._model.tables.get_instance_id()
		runtime.add(piece.get_instance_id(), tables, placement.pose, placement.scale, piece.joins)
	for step in MOST_STEPS:
		if not runtime.advance():
			break
	for piece in pieces:
		var found := runtime.describe(piece.get_instance_id())
		if found.is_empty():
			continue
		var finding := Finding.new()
		finding.anchors = piece.global_transform.affine_inverse() * found.anchors
		finding.joins = piece.global_transform.affine_inverse() * found.joins
		findings[piece] = finding
		_neighbours[piece] = found.neighbours
		# A prop needs no hold, and with joins off a piece is meant to stand wherever it is.
		if found.is_prop or not piece.joins:
			_grounded[piece] = true


## Such a scene is a house that is to be put in a level.
func _ground_the_lowest(pieces: Array[Destructible3D]) -> void:
	var bottoms: Dictionary[Destructible3D, float] = {}
	for piece in pieces:
		if not _grounded.has(piece):
			bottoms[piece] = (piece.global_transform * piece.bundle.get_aabb()).position.y
	var lowest: float = 0.0 if bottoms.is_empty() else bottoms.values().min()
	for piece in bottoms:
		if bottoms[piece] <= lowest + GROUND_REACH:
			_grounded[piece] = true


## In the editor, destructibles have no bodies of their own to meet.
func _touches(id: int, points: PackedVector3Array) -> bool:
	var piece: Destructible3D = instance_from_id(id)
	_overlap.collision_mask = piece.collision_mask
	_overlap.transform = Transform3D(Basis(), points[0])
	_hull.points = _overlap.transform.inverse() * points
	for hit in piece.get_world_3d().direct_space_state.intersect_shape(_overlap):
		var collider: Node = hit.collider
		if collider and (Level.owner_of(collider) or collider.is_ancestor_of(piece)):
			_grounded[piece] = true
			return true
	return false
