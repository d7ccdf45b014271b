# SPDX-License-Identifier: MIT
extends RefCounted
## The bounds of what a node of the game's collides as, in its own space.

const ENDLESS := AABB(-Vector3.ONE * 1e6, Vector3.ONE * 2e6)


static func of(node: Node3D) -> AABB:
	var body := node as CollisionObject3D
	if not body:
		return (node as VisualInstance3D).get_aabb() if node is VisualInstance3D else ENDLESS
	var bounds := AABB()
	for owner in body.get_shape_owners():
		for index in 0 if body.is_shape_owner_disabled(owner) else body.shape_owner_get_shape_count(owner):
			var more := body.shape_owner_get_transform(owner) * _of_shape(body.shape_owner_get_shape(owner, index))
			bounds = bounds.merge(more) if bounds.has_surface() else more
	return bounds


## A debug mesh of many triangles takes too long to make.
static func _of_shape(shape: Shape3D) -> AABB:
	if shape is WorldBoundaryShape3D or shape is HeightMapShape3D:
		return ENDLESS
	if shape is not ConcavePolygonShape3D:
		return shape.get_debug_mesh().get_aabb()
	var corners := (shape as ConcavePolygonShape3D).get_faces()
	var bounds := AABB(corners[0], Vector3.ZERO) if corners else AABB()
	for corner in corners:
		bounds = bounds.expand(corner)
	return bounds
