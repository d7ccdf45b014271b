# SPDX-License-Identifier: MIT
@icon("icon.svg")
class_name RubbleNetwork
extends Node
## Keeps every [Destructible3D] under this node's parent the same on all peers of Godot's multiplayer API.
##
## Add one to the level, at the same path on every peer. Each player's hits take effect at once, and go to the others
## through the server. The server decides what collapses. A player who joins late is sent the state of everything.

## The most players at one time, the server included. It is the same on every peer.
@export_range(2, 256) var most_players := 8

## On the server: takes a peer's id, a [Destructible3D] and a dictionary of what the peer claims to have done to it
## ([code]damaged[/code] chunks, [code]energy[/code] in joules, and whether it [code]resets[/code]). If it returns
## false, the damage is undone on every peer.
var accept_damage: Callable

## This peer's number in the runtime, or -1 outside a session. The server's is 0.
var _slot := -1
var _has_asked := false
var _slots_by_peer: Dictionary[int, int]
var _destructibles: Dictionary[int, Destructible3D]
var _header_reader := RubbleInstance.new()


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)
	multiplayer.peer_disconnected.disconnect(_on_peer_disconnected)
	_end_session()


func _physics_process(_delta: float) -> void:
	var peer := multiplayer.multiplayer_peer
	var is_offline := not peer or peer is OfflineMultiplayerPeer
	if is_offline or peer.get_connection_status() != MultiplayerPeer.CONNECTION_CONNECTED:
		_end_session()
	elif _slot < 0 and multiplayer.is_server():
		_begin_session(0)
		_invite.rpc()
	elif _slot < 0 and not _has_asked:
		_has_asked = true
		_join.rpc_id(1)
	for destructible: Destructible3D in _destructibles.values():
		_send_damage(destructible)


@rpc("authority", "reliable")
func _invite() -> void:
	_end_session()


@rpc("any_peer", "reliable")
func _join() -> void:
	var peer := multiplayer.get_remote_sender_id()
	if _slot != 0:
		return
	_slots_by_peer.erase(peer)
	for slot in range(1, most_players):
		if slot not in _slots_by_peer.values():
			_slots_by_peer[peer] = slot
			_welcome.rpc_id(peer, slot, most_players)
			return
	push_error("Peer %d will not see destruction: %s allows %d players." % [peer, get_path(), most_players])


@rpc("authority", "reliable")
func _welcome(slot: int, player_count: int) -> void:
	most_players = player_count
	_begin_session(slot)


@rpc("any_peer", "reliable")
func _ask_for_state(id: int) -> void:
	if _slot == 0 and _destructibles.has(id):
		_send_state(_destructibles[id], multiplayer.get_remote_sender_id())


@rpc("any_peer", "reliable")
func _receive(message: PackedByteArray) -> void:
	var peer := multiplayer.get_remote_sender_id()
	var header := _header_reader.read_header(message)
	var destructible: Destructible3D = _destructibles.get(header.get("instance", 0))
	if not destructible or not destructible._is_in_play():
		return
	var instance := destructible._simulation.instance
	if peer != 1:
		if _slot != 0 or header.sender != _slots_by_peer.get(peer):
			return
		var claim := instance.preview(message) if accept_damage.is_valid() else {}
		if not claim.is_empty() and not accept_damage.call(peer, destructible, claim):
			instance.refuse(message)
			return
		_send(message, peer)
	destructible._finish("a message from peer %d" % peer, instance.receive(message, 0.0))


func _begin_session(slot: int) -> void:
	_slot = slot
	for node in get_parent().find_children("*", "Destructible3D", true, false):
		_on_node_added(node)


func _end_session() -> void:
	var was_client := _slot > 0
	_slot = -1
	_has_asked = false
	_slots_by_peer.clear()
	for id: int in _destructibles.keys():
		var destructible := _destructibles[id]
		_forget(id)
		# From now on it decides its own collapses.
		if was_client:
			destructible._restart(destructible._state_to_keep())


func _on_node_added(node: Node) -> void:
	var destructible := node as Destructible3D
	if _slot < 0 or not destructible or not get_parent().is_ancestor_of(node):
		return
	var id := str(get_parent().get_path_to(node)).md5_buffer().decode_s64(0)
	if _destructibles.has(id):
		_forget(id)
	_destructibles[id] = destructible
	destructible._network_id = id
	destructible._peer = _slot
	destructible._peer_count = most_players
	destructible._started.connect(_on_started.bind(id))
	destructible.tree_exiting.connect(_forget.bind(id))
	destructible._restart(destructible._state_to_keep() if _slot == 0 else PackedByteArray())


func _forget(id: int) -> void:
	_destructibles[id]._peer = 0
	_destructibles[id]._started.disconnect(_on_started)
	_destructibles[id].tree_exiting.disconnect(_forget)
	_destructibles.erase(id)


func _on_started(id: int) -> void:
	if _slot != 0:
		_ask_for_state.rpc_id(1, id)
		return
	for peer in _slots_by_peer:
		_send_state(_destructibles[id], peer)


func _on_peer_disconnected(peer: int) -> void:
	_slots_by_peer.erase(peer)


func _send_state(destructible: Destructible3D, peer: int) -> void:
	if destructible._simulation:
		for packet: PackedByteArray in destructible._simulation.instance.write_snapshot_packets():
			_receive.rpc_id(peer, packet)


func _send_damage(destructible: Destructible3D) -> void:
	while destructible._simulation:
		var message := destructible._simulation.instance.write_damage()
		if message.is_empty():
			return
		_send(message, 0)


## A client sends only to the server, which passes it on to all but [param origin].
func _send(message: PackedByteArray, origin: int) -> void:
	if _slot != 0:
		_receive.rpc_id(1, message)
		return
	for peer in _slots_by_peer:
		if peer != origin:
			_receive.rpc_id(peer, message)
