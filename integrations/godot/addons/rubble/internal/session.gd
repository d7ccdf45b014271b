# SPDX-License-Identifier: MIT
extends RefCounted
## What a destructible needs to know of the [RubbleNetwork] that it is under, while that is connected.

## It has a new instance in the runtime.
signal started(id: int)

static var open: Array[RefCounted]

var root: Node
## This peer's number in the runtime, and how many there are.
var peer: int
var peer_count: int
## By their ids in the runtime.
var destructibles: Dictionary[int, Node3D]


static func find(node: Node) -> RefCounted:
	for session in open:
		var session_root: Node = session.get(&"root")
		if session_root.is_ancestor_of(node):
			return session
	return null


## The same on every peer.
func id_of(node: Node) -> int:
	return str(root.get_path_to(node)).md5_buffer().decode_s64(0)
