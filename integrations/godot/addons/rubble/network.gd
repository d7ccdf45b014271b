# SPDX-License-Identifier: MIT
@icon("icon.svg")
class_name RubbleNetwork
extends Node
## Keeps every [Destructible3D] under this node's parent the same on all peers of Godot's multiplayer API.
##
## Add one to the level, at the same path on every peer. Each player's hits take effect at once, and go to the others
## through the server. The server decides what collapses. A player who joins late is sent the state of everything.

const Session := preload("internal/session.gd")

## The most players at one time, the server included. It is the same on every peer.
@export_range(2, 256) var most_players := 8

## On the server: takes a peer's id, a [Destructible3D] and a dictionary of what the peer claims to have done to it
## ([code]damaged[/code] and [code]released[/code] chunks, [code]energy[/code] in joules, and whether it
## [code]resets[/code]). If it returns false, the damage is undone on every peer.
var accept_damage: Callable

## Null while it is not connected.
var _session: Session
var _has_asked := false
var _slots_by_peer: Dictionary[int, int]
## Those of its destructibles: one for each physics space.
var _worlds: Dictionary[RubbleWorld, bool]
var _header_reader := RubbleWorld.new()


func _enter_tree() -> void:
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)


func _exit_tree() -> void:
	multiplayer.peer_disconnected.disconnect(_on_peer_disconnected)
	_end_session()


func _physics_process(_delta: float) -> void:
	var peer := multiplayer.multiplayer_peer
	var is_offline := not peer or peer is OfflineMultiplayerPeer
	if is_offline or peer.get_connection_status() != MultiplayerPeer.CONNECTION_CONNECTED:
		_end_session()
	elif not _session and multiplayer.is_server():
		_begin_session(0)
		_invite.rpc()
	elif not _session and not _has_asked:
		_has_asked = true
		_join.rpc_id(1)
	for world in _worlds:
		_send_damage(world)


@rpc("authority", "reliable")
func _invite() -> void:
	_end_session()


@rpc("any_peer", "reliable")
func _join() -> void:
	var peer := multiplayer.get_remote_sender_id()
	if not _is_host():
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
	if _is_host() and _session.destructibles.has(id):
		_send_state(id, multiplayer.get_remote_sender_id())


@rpc("any_peer", "reliable")
func _receive(message: PackedByteArray) -> void:
	var peer := multiplayer.get_remote_sender_id()
	var header := _header_reader.read_header(message)
	var destructible: Destructible3D = _session.destructibles.get(header.get("instance", 0)) if _session else null
	if not destructible or not destructible._is_in_play():
		return
	var world := destructible._world.runtime
	if peer != 1:
		if not _is_host() or header.sender != _slots_by_peer.get(peer):
			return
		var claim := world.preview(message) if accept_damage.is_valid() else {}
		if not claim.is_empty() and not accept_damage.call(peer, destructible, claim):
			world.refuse(message)
			return
		_send(message, peer)
	destructible._finish("a message from peer %d" % peer, world.receive(message))


func _is_host() -> bool:
	return _session and _session.peer == 0


func _begin_session(slot: int) -> void:
	_end_session()
	_session = Session.new()
	_session.root = get_parent()
	_session.peer = slot
	_session.peer_count = most_players
	_session.started.connect(_on_started)
	Session.open.append(_session)
	for destructible: Destructible3D in get_parent().find_children("*", "Destructible3D", true, false):
		destructible._restart(destructible._state_to_keep() if slot == 0 else PackedByteArray())


func _end_session() -> void:
	_has_asked = false
	if not _session:
		return
	var destructibles := _session.destructibles.values()
	Session.open.erase(_session)
	_session = null
	_slots_by_peer.clear()
	_worlds.clear()
	# From now on they decide their own collapses. They may be leaving the tree with this node, so not at once.
	for destructible: Destructible3D in destructibles:
		destructible._leave_session.call_deferred()


func _on_started(id: int) -> void:
	var destructible: Destructible3D = _session.destructibles[id]
	_worlds[destructible._world.runtime] = true
	if not _is_host():
		_ask_for_state.rpc_id(1, id)
	for peer in _slots_by_peer:
		_send_state(id, peer)


func _on_peer_disconnected(peer: int) -> void:
	_slots_by_peer.erase(peer)


func _send_state(id: int, peer: int) -> void:
	var destructible: Destructible3D = _session.destructibles[id]
	for packet: PackedByteArray in destructible._instance.write_snapshot_packets():
		_receive.rpc_id(peer, packet)


func _send_damage(world: RubbleWorld) -> void:
	var message := world.write_damage()
	while not message.is_empty():
		_send(message, 0)
		message = world.write_damage()


## A client sends only to the server, which passes it on to all but [param origin].
func _send(message: PackedByteArray, origin: int) -> void:
	if not _is_host():
		_receive.rpc_id(1, message)
		return
	for peer in _slots_by_peer:
		if peer != origin:
			_receive.rpc_id(peer, message)
