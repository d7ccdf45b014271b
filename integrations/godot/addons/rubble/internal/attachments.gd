# SPDX-License-Identifier: MIT
extends RefCounted
## Keeps nodes at their places on chunks.


class Attachment:
	var chunk: int
	var place: Transform3D


## By the node's instance id, since the game may free it.
var _attachments: Dictionary[int, Attachment]


func add(node: Node3D, chunk: int, instance: RubbleInstance) -> void:
	var attachment := Attachment.new()
	attachment.chunk = chunk
	attachment.place = instance.get_pose(chunk).inverse() * node.global_transform
	_attachments[node.get_instance_id()] = attachment


func remove(node: Node3D) -> void:
	_attachments.erase(node.get_instance_id())


func lose_all() -> void:
	for attachment: Attachment in _attachments.values():
		attachment.chunk = -1


## Returns the nodes whose chunks are gone.
func follow(instance: RubbleInstance) -> Array[Node3D]:
	var lost: Array[Node3D] = []
	for id: int in _attachments.keys():
		var node: Node3D = instance_from_id(id)
		var chunk := _attachments[id].chunk
		if not node or instance.get_body(chunk) == -1:
			_attachments.erase(id)
			if node:
				lost.append(node)
		elif node.is_inside_tree():
			node.global_transform = instance.get_pose(chunk) * _attachments[id].place
	return lost
