# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## A destructible's place in the light of a LightmapGI. Godot forgets that whenever an instance gets another mesh.

## In metres, as in Godot's importer.
const TEXEL_SIZE := 0.2
## Of a lightmap's area: what its charts are taken to fill.
const FILLED_SHARE := 0.5
## In LightmapGIData's list: a path, a rectangle, a slice and a number of a mesh.
const FIELDS_OF_A_USER := 4

var _user: Node3D
var _source: LightmapGI
var _rectangle: Rect2
var _slice: int


## The texels that a mesh of these triangles needs.
static func size_for(corners: PackedVector3Array) -> Vector2i:
	var area := 0.0
	for at in range(0, corners.size(), 3):
		area += (corners[at + 1] - corners[at]).cross(corners[at + 2] - corners[at]).length() / 2.0
	return Vector2i.ONE * clampi(ceili(sqrt(area / FILLED_SHARE) / TEXEL_SIZE), 64, 2048)


func _init(user: Node3D) -> void:
	_user = user


func apply(look: GeometryInstance3D) -> void:
	if is_instance_valid(_source) or _find_source():
		RenderingServer.instance_geometry_set_lightmap(look.get_instance(), _source.get_instance(), _rectangle, _slice)


## A LightmapGI bakes what is under its parent.
func _find_source() -> bool:
	var ancestor: Node = _user
	while ancestor:
		for node in ancestor.get_children():
			var candidate := node as LightmapGI
			if candidate and candidate.light_data and _read(candidate):
				return true
		ancestor = ancestor.get_parent()
	return false


func _read(candidate: LightmapGI) -> bool:
	var users: Array = candidate.light_data.get(&"user_data")
	var at := users.find(candidate.get_path_to(_user))
	if at < 0 or at + FIELDS_OF_A_USER > users.size():
		return false
	_source = candidate
	_rectangle = users[at + 1]
	_slice = users[at + 2]
	return true
