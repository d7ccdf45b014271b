# SPDX-License-Identifier: MIT
extends RefCounted
## Keeps nodes at their places on chunks.

## The add-on's own nodes have this method. It stands in for the signal, and comes as soon as their chunk shrinks.
const OWN_CALLBACK := &"_lose_attachment"


class Attachment:
	var chunk: int
	var place: Transform3D


## By the node's instance id, since the game may free it.
var _attachments: Dictionary[int, Attachment]
## Since they were last followed.
var _chipped: Dictionary[int, bool]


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


func note_chipped(chunk: int) -> void:
	_chipped[chunk] = true


## Returns the nodes whose chunks or chips are gone.
func follow(instance: RubbleInstance) -> Array[Node3D]:
	var lost: Array[Node3D] = []
	for id: int in _attachments.keys():
		var node: Node3D = instance_from_id(id)
		var chunk := _attachments[id].chunk
		if not node or _is_lost(node, _attachments[id], instance):
			_attachments.erase(id)
			if node:
				lost.append(node)
		elif node.is_inside_tree():
			node.global_transform = instance.get_pose(chunk) * _attachments[id].place
	_chipped.clear()
	return lost


func _is_lost(node: Node3D, attachment: Attachment, instance: RubbleInstance) -> bool:
	var chunk := attachment.chunk
	if instance.get_body(chunk) == -1 or node.has_method(OWN_CALLBACK) and instance.is_fading(chunk):
		return true
	return _chipped.has(chunk) and instance.is_chipped_at(chunk, attachment.place.origin)
