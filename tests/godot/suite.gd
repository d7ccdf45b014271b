@tool
extends Node3D
## What the suites share. Each test gets a new one, in the tree.

const Look := preload("res://addons/rubble/internal/look.gd")

const GRENADE_FORCE := 30000.0
const GRENADE_RADIUS := 2.0

var failures: PackedStringArray
## A part of each error that the test must cause, in order.
var expected_errors: PackedStringArray
var check_count := 0


func check(holds: bool, what: String) -> void:
	check_count += 1
	if not holds:
		failures.append("not so: " + what)


func check_equal(value: Variant, expected: Variant, what: String) -> void:
	var is_equal: bool = value == expected
	check(is_equal, "%s is %s, but is %s" % [what, expected, value])


func check_between(value: float, low: float, high: float, what: String) -> void:
	check(value >= low and value <= high, "%s is from %s to %s, but is %s" % [what, low, high, value])


## The runtime's own invariants, which do not count as a test's checks.
func check_worlds() -> void:
	var worlds: Dictionary[RubbleWorld, bool] = {}
	for destructible in pieces_of(self):
		if destructible._world:
			worlds[destructible._world.runtime] = true
	for world in worlds:
		if not world.check().is_empty():
			failures.append("in the runtime, not so: " + world.check())


func add(bundle: String, at := Vector3.ZERO, parent: Node = self) -> Destructible3D:
	var loaded: RubbleBundle = load("res://tests/%s.rubble" % bundle)
	return add_bundle(loaded, at, parent)


## Runs the program on a model, and loads what it writes beside that.
func bake(model: String, options: PackedStringArray) -> RubbleBundle:
	var path := model.get_basename() + ".rubble"
	var said := []
	var arguments := PackedStringArray(["bake", model, "-o", path]) + options
	if OS.execute(OS.get_environment("RUBBLE_BUILD").path_join("rubble"), arguments, said, true) != 0:
		failures.append("the bake failed: %s" % [said])
	return RubbleBundle.load_from_file(path)


## The same for meshes by name, each at its own origin.
func bake_meshes(meshes: Dictionary[String, Mesh], options: PackedStringArray) -> RubbleBundle:
	var scene := Node3D.new()
	for title in meshes:
		var part := MeshInstance3D.new()
		part.name = title
		part.mesh = meshes[title]
		scene.add_child(part)
	var folder := DirAccess.create_temp("model")
	var path := folder.get_current_dir().path_join("model.glb")
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(scene, state)
	document.write_to_filesystem(state, path)
	scene.free()
	return bake(path, options)


func box_mesh(size: Vector3, centre: Vector3, material: String, subdivisions := 0, has_lightmap := false) -> Mesh:
	var box := BoxMesh.new()
	box.size = size
	box.add_uv2 = has_lightmap
	box.subdivide_width = subdivisions
	box.subdivide_height = subdivisions
	var arrays := box.get_mesh_arrays()
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	arrays[Mesh.ARRAY_VERTEX] = Transform3D(Basis(), centre) * points
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, StandardMaterial3D.new())
	mesh.surface_get_material(0).resource_name = material
	return mesh


func add_bundle(bundle: RubbleBundle, at := Vector3.ZERO, parent: Node = self) -> Destructible3D:
	var destructible := Destructible3D.new()
	destructible.bundle = bundle
	destructible.position = at
	parent.add_child(destructible)
	return destructible


func add_kit_house(parent: Node = self) -> Node3D:
	var scene: PackedScene = load("res://demo/kit_house.tscn")
	var house: Node3D = scene.instantiate()
	parent.add_child(house)
	return house


func add_box(body: PhysicsBody3D, size: Vector3, at: Vector3, parent: Node = self) -> PhysicsBody3D:
	var box := BoxShape3D.new()
	box.size = size
	body.position = at
	_add_body(body, box, parent)
	return body


func add_ground(parent: Node = self, size := Vector3(200, 2, 200), top := Vector3.ZERO) -> StaticBody3D:
	return add_box(StaticBody3D.new(), size, top + Vector3.DOWN * size.y / 2.0, parent)


func add_ball(at: Vector3, velocity: Vector3, mass: float, radius := 0.15) -> RigidBody3D:
	var sphere := SphereShape3D.new()
	sphere.radius = radius
	var ball := RigidBody3D.new()
	ball.position = at
	ball.mass = mass
	ball.linear_velocity = velocity
	_add_body(ball, sphere, self)
	return ball


func wait(seconds: float) -> void:
	for step in ceili(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


## The audio thread lets go of finished sounds in real time, and they count as objects until then.
static func let_sounds_go(tree: SceneTree) -> void:
	for frame in 30:
		OS.delay_msec(20)
		await tree.process_frame


## Returns whether it came to rest in time.
func rests(destructible: Destructible3D, most_seconds: float) -> bool:
	for quarter in ceili(most_seconds * 4.0):
		await wait(0.25)
		if destructible.is_at_rest():
			return true
	return false


func ray(from: Vector3, to: Vector3) -> Dictionary:
	return get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


## Of a grid of rays along Z, from half a metre before a rectangle to half a metre behind it.
func share_of_rays_through(centre: Vector3, half_size: Vector2) -> float:
	const SIDE := 20
	var passed := 0
	for row in SIDE:
		for column in SIDE:
			var offset := (Vector2(column + 0.5, row + 0.5) * 2.0 / SIDE - Vector2.ONE) * half_size
			var point := centre + Vector3(offset.x, offset.y, 0.0)
			passed += int(ray(point + Vector3.BACK * 0.5, point + Vector3.FORWARD * 0.5).is_empty())
	return float(passed) / (SIDE * SIDE)


func write_file(path: String, bytes: PackedByteArray) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


func standing_chunks(destructible: Destructible3D) -> Array:
	return range(destructible.bundle.get_chunk_count()).filter(destructible.is_chunk_standing)


func pieces_of(node: Node) -> Array[Destructible3D]:
	var pieces: Array[Destructible3D] = []
	pieces.assign(node.find_children("*", "Destructible3D", true, false))
	if node is Destructible3D:
		pieces.append(node)
	return pieces


## Of the chunks of a destructible, or of all those under a node.
func standing_share(node: Node) -> float:
	var standing := 0.0
	var whole := 0
	for piece in pieces_of(node):
		standing += piece.get_standing_count()
		whole += piece.bundle.get_chunk_count()
	return standing / whole


func lost_count(destructible: Destructible3D) -> int:
	return destructible.bundle.get_chunk_count() - destructible.get_standing_count()


## Breaks off every standing chunk, with no push.
func wreck(node: Node) -> void:
	for piece in pieces_of(node):
		for chunk in piece.bundle.get_chunk_count():
			if piece.is_chunk_standing(chunk):
				piece.damage_chunk(chunk, INF)


func places_of(node: Node) -> Array[Vector3]:
	var places: Array[Vector3] = []
	for piece in pieces_of(node):
		for chunk in piece.bundle.get_chunk_count():
			places.append(piece.get_chunk_transform(chunk).origin)
	return places


## Without the chunks that have shattered or gone. Loose chips are for show, and each peer's own.
func solid_places_of(node: Node) -> Array[Vector3]:
	var places: Array[Vector3] = []
	for piece in pieces_of(node):
		for chunk in piece.bundle.get_chunk_count():
			if not piece.get_closest_point(chunk, Vector3.ZERO).is_empty():
				places.append(piece.get_chunk_transform(chunk).origin)
	return places


func bounds_of(places: Array[Vector3]) -> AABB:
	var bounds := AABB(places[0], Vector3.ZERO)
	for place in places:
		bounds = bounds.expand(place)
	return bounds


func look_of(destructible: Destructible3D) -> Look:
	return destructible.get_child(0, true)


func is_skinned(destructible: Destructible3D) -> bool:
	return look_of(destructible).mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_BONES != 0


## Another thread makes it, in real time.
func wait_for_mesh(destructible: Destructible3D) -> void:
	await get_tree().physics_frame
	for step in 1000:
		if not look_of(destructible).is_up_to_date():
			OS.delay_msec(1)
			await get_tree().process_frame


## Until the models in the tree are as ready for a hit as they will get.
func wait_for_readiness(destructible: Destructible3D) -> void:
	for step in 5000:
		if not destructible._readiness.is_idle():
			OS.delay_usec(200)
			await get_tree().physics_frame


func wait_for_still_mesh(destructible: Destructible3D) -> void:
	await wait_for_mesh(destructible)
	for step in 2000:
		if is_skinned(destructible):
			OS.delay_msec(2)
			await get_tree().physics_frame
	check(not is_skinned(destructible), "it is an ordinary mesh at rest")


## The arrays of a surface, as the renderer would pose them in the space of the node that draws.
func drawn_arrays(destructible: Destructible3D, surface: int) -> Array:
	var look := look_of(destructible)
	var arrays := look.mesh.surface_get_arrays(surface)
	if not is_skinned(destructible):
		return arrays
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var bones := destructible._instance.get_bones(look.global_transform.affine_inverse(), 1.0)
	for vertex in points.size():
		var bone: Transform3D = bones[arrays[Mesh.ARRAY_BONES][4 * vertex]]
		arrays[Mesh.ARRAY_VERTEX][vertex] = bone * arrays[Mesh.ARRAY_VERTEX][vertex]
		arrays[Mesh.ARRAY_NORMAL][vertex] = bone.basis * arrays[Mesh.ARRAY_NORMAL][vertex]
	return arrays


## Blasts along the foot of the test building's four walls.
func undermine(house: Destructible3D) -> void:
	for x: float in [-3.0, -1.5, 0.0, 1.5, 3.0]:
		for z: float in [-2.0, 2.0] if absf(x) < 3.0 else [-2.0, 0.0, 2.0]:
			house.explode(house.to_global(Vector3(x, 0.3, z) * 1.05), 60000.0, 1.5)


func _add_body(body: PhysicsBody3D, shape: Shape3D, parent: Node) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	parent.add_child(body)
