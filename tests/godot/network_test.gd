@tool
extends "suite.gd"
## Peers over ENet on the loopback address, each with a multiplayer API and a physics space of its own.


class Peer:
	extends SubViewport

	var connection := ENetMultiplayerPeer.new()
	var network := RubbleNetwork.new()
	var house: Destructible3D
	var wall: Destructible3D

	func _exit_tree() -> void:
		connection.close()
		get_tree().set_multiplayer(null, get_path())


func test_peers_agree_on_hits_a_collapse_and_a_reset() -> void:
	var server := _add_peer(null)
	var client := _add_peer(server)
	await _exchange(0.5)
	client.wall.explode(Vector3(20, 1.5, 0.3), GRENADE_FORCE, 1.2)
	server.wall.explode(Vector3(21.5, 2.5, 0.3), GRENADE_FORCE, 1.0)
	undermine(client.house)
	await _exchange(4.0)
	_check_agreement(server, client)
	check(server.house.get_standing_count() < 0.15 * server.house.bundle.get_chunk_count(), "the server's house fell")
	check(not server.wall.is_chunk_standing(server.wall.get_chunk_at(Vector3(20, 0.1, -3))), "its wall has debris")

	var latecomer := _add_peer(server)
	await _exchange(0.7)
	_check_agreement(server, latecomer)
	latecomer.wall.reset()
	await _exchange(0.5)
	check_equal(client.wall.get_standing_count(), client.wall.bundle.get_chunk_count(), "the count after a reset")


func test_the_server_can_refuse_damage() -> void:
	var server := _add_peer(null)
	var client := _add_peer(server)
	server.network.accept_damage = func(_peer: int, _target: Destructible3D, claim: Dictionary) -> bool:
		return claim.damaged < 5
	await _exchange(0.5)
	var whole := client.wall.get_standing_count()
	client.wall.explode(Vector3(20, 1.5, 0.3), GRENADE_FORCE, GRENADE_RADIUS)
	await _exchange(0.5)
	check_equal(client.wall.get_standing_count(), whole, "the client's count after too much")
	client.wall.damage_chunk(client.wall.get_chunk_at(Vector3(22, 3, 0)), INF)
	await _exchange(0.5)
	check(server.wall.get_standing_count() < whole, "a little is accepted")
	_check_agreement(server, client)


func test_peers_and_a_late_joiner_agree_on_the_fall_of_a_kit_house() -> void:
	var server := _add_peer(null)
	var client := _add_peer(server)
	var houses: Array[Node3D] = [_add_kit_house(server), _add_kit_house(client)]
	await _exchange(0.5)
	check_equal(standing_share(houses[1]), standing_share(houses[0]), "the share that stands at first")
	for piece in pieces_of(houses[1].get_node("Downstairs")):
		piece.explode(piece.to_global(Vector3(0, 1.5, -0.6)), GRENADE_FORCE * 3.0, 3.0)
		wreck(piece)
	await _exchange(5.0)
	houses.append(_add_kit_house(_add_peer(server)))
	await _exchange(1.0)
	var height := _height_of(houses[0])
	check_between(height, 0.0, 6.0, "the height of the ruin of a house of 8.4 m")
	for house in houses:
		check_equal(standing_share(house), 0.0, "the share that stands")
		check_between(_height_of(house) - height, -0.5, 0.5, "the ruin's height over the server's")


func test_a_client_decides_for_itself_once_it_has_left() -> void:
	var server := _add_peer(null)
	var client := _add_peer(server)
	var lower := add("wall", Vector3(40, 0, 0), client)
	var upper := add("wall", Vector3(40, 3, 0), client)
	await _exchange(0.5)
	client.connection.close()
	await _exchange(0.2)
	wreck(lower)
	await wait(1.0)
	check_equal(upper.get_standing_count(), 0, "the count of what has lost its support, once the session is over")


func _height_of(ruin: Node) -> float:
	return bounds_of(solid_places_of(ruin)).end.y


func _add_kit_house(peer: Peer) -> Node3D:
	var house := add_kit_house(peer)
	house.position.x = -20.0
	return house


func _add_peer(server: Peer) -> Peer:
	var peer := Peer.new()
	peer.own_world_3d = true
	add_child(peer)
	peer.connection.set_bind_ip("127.0.0.1")
	if server:
		peer.connection.create_client("127.0.0.1", server.connection.host.get_local_port())
	else:
		peer.connection.create_server(0)
	var api := SceneMultiplayer.new()
	api.multiplayer_peer = peer.connection
	get_tree().set_multiplayer(api, peer.get_path())
	add_ground(peer)
	peer.network.name = "Network"
	peer.add_child(peer.network)
	peer.house = _add_named("house", Vector3.ZERO, peer)
	peer.wall = _add_named("wall", Vector3(20, 0, 0), peer)
	return peer


func _add_named(bundle: String, at: Vector3, peer: Peer) -> Destructible3D:
	var destructible := add(bundle, at, peer)
	destructible.name = bundle
	return destructible


## The sockets need real time, and the test runs faster than that.
func _exchange(seconds: float) -> void:
	for step in ceili(seconds * 60.0):
		OS.delay_msec(1)
		await get_tree().physics_frame


func _check_agreement(first: Peer, second: Peer) -> void:
	check_equal(standing_chunks(second.house), standing_chunks(first.house), "what stands of the house")
	check_equal(standing_chunks(second.wall), standing_chunks(first.wall), "what stands of the wall")
