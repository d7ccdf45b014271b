# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## Gives navigation meshes what stands of each destructible, and its cover. It lasts as long as one is in a tree.

static var _shared: WeakRef = weakref(null)

var _parser := NavigationServer3D.source_geometry_parser_create()


static func share() -> RefCounted:
	var navigation: RefCounted = _shared.get_ref()
	if not navigation:
		navigation = new()
		_shared = weakref(navigation)
	return navigation


func _init() -> void:
	NavigationServer3D.source_geometry_parser_set_callback(_parser, _parse)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		NavigationServer3D.free_rid(_parser)


func _parse(mesh: NavigationMesh, source: NavigationMeshSourceGeometryData3D, node: Node) -> void:
	var destructible := node as Destructible3D
	if not destructible or not destructible._look:
		return
	var goes_by_layers := mesh.geometry_parsed_geometry_type == NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	if goes_by_layers and not destructible.collision_layer & mesh.geometry_collision_mask:
		return
	var corners: PackedVector3Array
	if destructible._is_in_play():
		corners = destructible._instance.get_solid_faces()
	else:
		var model := destructible.bundle._model
		corners = destructible.global_transform.translated_local(model.origin) * model.tables.get_faces(false)
		if destructible.global_basis.determinant() < 0.0:
			corners.reverse()
	if not corners.is_empty():
		source.add_faces(corners, Transform3D())
