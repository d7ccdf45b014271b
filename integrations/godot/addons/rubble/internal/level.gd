# SPDX-License-Identifier: MIT
extends RefCounted
## Answers the runtime's questions about the game's own bodies, and has destructibles joined afresh when the static ones
## round them come or go. The answers must not call the runtime.

const Bounds := preload("bounds.gd")

## In metres: a blast that lies on a surface is not behind it.
const BLAST_CLEARANCE := 0.02
## In metres: the runtime founds a piece on ground that is a little way under it.
const REACH := 0.25
## In kg, for a character or a bone, whose mass Godot does not know.
const MASS_OF_A_PERSON := 80.0

## For the extension, which follows debris with it.
var path := PhysicsRayQueryParameters3D.new()

var _space: RID
## For each destructible, the instance ids of the things of the level that have touched it. And the other way round.
var _holders: Dictionary[Destructible3D, Dictionary]
var _held: Dictionary[int, Dictionary]
var _added: Dictionary[int, bool]
var _stale: Dictionary[int, bool]
var _has_been_asked := false
var _plumb := PhysicsRayQueryParameters3D.new()
var _box := BoxShape3D.new()
var _hull := ConvexPolygonShape3D.new()
var _overlap := PhysicsShapeQueryParameters3D.new()
var _last_asker := 0
var _ray := PhysicsRayQueryParameters3D.new()
var _last_blast := Vector3.INF


## The static body or the like that [param node] is, or gives a shape to. Otherwise null.
static func owner_of(node: Node) -> Node3D:
	if node is CollisionShape3D or node is CollisionPolygon3D:
		return node.get_parent() as StaticBody3D
	return node if node is StaticBody3D or node.is_class("CSGShape3D") or node.is_class("GridMap") else null


func _init(space: RID) -> void:
	_space = space
	_hull.margin = 0.0
	_box.margin = 0.0
	_ray.collision_mask = 0
	path.hit_back_faces = false


func add(destructible: Destructible3D) -> void:
	_holders.get_or_add(destructible, {})
	_last_asker = 0
	_ray.collision_mask |= destructible.collision_mask


func remove(destructible: Destructible3D) -> void:
	for id: int in _holders[destructible]:
		if _held.has(id):
			_held[id].erase(destructible.get_instance_id())
	_holders.erase(destructible)


## Whether the hull of the points meets something static, or the body that carries the destructible.
## The engine is slow to make a hull, and a ray or a box settles most cases.
func touches(asker: int, points: PackedVector3Array) -> bool:
	var destructible: Destructible3D = instance_from_id(asker)
	_has_been_asked = true
	if asker != _last_asker:
		_last_asker = asker
		_overlap.exclude = []
		_plumb.exclude = []
		_overlap.collision_mask = destructible.collision_mask
		_plumb.collision_mask = destructible.collision_mask
	var bounds := AABB(points[0], Vector3.ZERO)
	_plumb.from = points[0]
	_plumb.to = points[0]
	for point in points:
		bounds = bounds.expand(point)
		if point.y == bounds.end.y:
			_plumb.from = point
		if point.y == bounds.position.y:
			_plumb.to = point
	var holder := PhysicsServer3D.space_get_direct_state(_space).intersect_ray(_plumb)
	if holder.is_empty() or not _holds(holder, destructible):
		_overlap.transform = Transform3D(Basis(), bounds.get_center())
		_box.size = bounds.size
		if _find_holder(_box, destructible).is_empty():
			return false
		_hull.points = _overlap.transform.inverse() * points
		holder = _find_holder(_hull, destructible)
	if holder.is_empty():
		return false
	# One is enough. If it goes, all this is asked again.
	_held.get_or_add(holder.collider_id, {})[asker] = true
	_holders[destructible][holder.collider_id] = true
	return true


## Whether something static lies between a blast and a chunk.
func shields(from: Vector3, to: Vector3) -> bool:
	if from != _last_blast:
		_last_blast = from
		_ray.exclude = []
	if from.distance_to(to) <= 2.0 * BLAST_CLEARANCE:
		return false
	_ray.from = from.move_toward(to, BLAST_CLEARANCE)
	_ray.to = to
	var hit := PhysicsServer3D.space_get_direct_state(_space).intersect_ray(_ray)
	while not hit.is_empty() and not _is_static(hit):
		var passed := _ray.exclude
		passed.append(hit.rid)
		_ray.exclude = passed
		hit = PhysicsServer3D.space_get_direct_state(_space).intersect_ray(_ray)
	return not hit.is_empty()


## As a contact's other_mass, for the instance id of a collider. Negative if the contact is of no account.
static func mass_of(id: int) -> float:
	var thing := instance_from_id(id)
	if id != 0 and not thing or thing is Destructible3D:
		return -1.0
	var body := thing as RigidBody3D
	if body:
		return INF if body.freeze else body.mass
	if thing is CharacterBody3D or thing is PhysicalBone3D:
		return MASS_OF_A_PERSON
	return INF if thing is AnimatableBody3D else 0.0


func note_added(thing: Node3D) -> void:
	if _has_been_asked:
		_added[thing.get_instance_id()] = true


func note_removed(thing: Node3D) -> void:
	var held: Dictionary = _held.get(thing.get_instance_id(), {})
	for id: int in held:
		_stale[id] = true
	_held.erase(thing.get_instance_id())


func rejoin_where_changed() -> void:
	for id in _added:
		var thing: Node3D = instance_from_id(id)
		if not thing or not thing.is_inside_tree():
			continue
		var bounds := (thing.global_transform * Bounds.of(thing)).grow(REACH)
		for destructible in _holders:
			if bounds.intersects(destructible._placement.transform * destructible.bundle.get_aabb()):
				_stale[destructible.get_instance_id()] = true
	_added.clear()
	for id in _stale:
		var destructible: Destructible3D = instance_from_id(id)
		if destructible and destructible._instance:
			destructible._instance.place_again()
	_stale.clear()


## Empty if the shape meets none.
func _find_holder(shape: Shape3D, destructible: Destructible3D) -> Dictionary:
	_overlap.shape = shape
	while true:
		var hits := PhysicsServer3D.space_get_direct_state(_space).intersect_shape(_overlap, 1)
		if hits.is_empty():
			break
		if _holds(hits[0], destructible):
			return hits[0]
		var passed := _overlap.exclude
		passed.append(hits[0].rid)
		_overlap.exclude = passed
		_plumb.exclude = passed
	return {}


static func _holds(hit: Dictionary, destructible: Destructible3D) -> bool:
	return _is_static(hit) or destructible._carrier and hit.collider == destructible._carrier


static func _is_static(hit: Dictionary) -> bool:
	var collider: Object = hit.collider
	var rid: RID = hit.rid
	if collider is Destructible3D or collider is RigidBody3D or collider is SoftBody3D:
		return false
	return collider is StaticBody3D or PhysicsServer3D.body_get_mode(rid) == PhysicsServer3D.BODY_MODE_STATIC
