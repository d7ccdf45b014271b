# SPDX-License-Identifier: MIT
extends RefCounted
## Tells the runtime what debris has touched in a step: what it may come to rest on, and how hard it hit.

## Something of the game's that debris has touched is leaving the tree.
signal support_lost(id: int)

const LooseBody := preload("loose_body.gd")
const Simulation := preload("simulation.gd")

## In m/s. Anything slower is resting or sliding.
const LEAST_IMPACT_SPEED := 1.0

var _simulations: Dictionary[RID, Simulation]


## [param simulations] is kept up to date, with the one that each rigid or static body belongs to.
func _init(simulations: Dictionary[RID, Simulation]) -> void:
	_simulations = simulations


## [param body] still has its motion from before the step.
func report(simulation: Simulation, body: LooseBody, state: PhysicsDirectBodyState3D) -> void:
	var hardest := -1
	var hardest_speed := LEAST_IMPACT_SPEED
	for contact in state.get_contact_count():
		var other := state.get_contact_collider(contact)
		var is_own_static := other == simulation.static_body.rid
		# Most contacts in a heap are between its own loose bodies, and those neither hold nor sound.
		if not is_own_static and _simulations.get(other) == simulation:
			continue
		var point := state.get_contact_local_position(contact)
		var normal := state.get_contact_local_normal(contact)
		var velocity := body.velocity + body.spin.cross(point - body.transform.origin)
		var speed := normal.dot(state.get_contact_collider_velocity_at_position(contact) - velocity)
		if speed > hardest_speed:
			hardest = contact
			hardest_speed = speed

		var depth := normal.dot(state.get_contact_collider_position(contact) - point)
		if is_own_static:
			var chunk := simulation.static_body.chunk_at(state.get_contact_collider_shape(contact), point)
			simulation.instance.add_contact(point, normal, depth, chunk, 0)
		else:
			var support := _name_support(state, contact)
			if support:
				simulation.instance.add_contact(point, normal, depth, -1, support)
	simulation.instance.touch(body.id)
	if hardest >= 0:
		_report_impact(simulation, body, state, hardest, hardest_speed)


## A number for the thing touched, or 0 if it can move.
func _name_support(state: PhysicsDirectBodyState3D, contact: int) -> int:
	var rid := state.get_contact_collider(contact)
	var other: Simulation = _simulations.get(rid)
	if other:
		return other.static_body.lend(state.get_contact_collider_shape(contact)) if rid == other.static_body.rid else 0
	var object := state.get_contact_collider_object(contact)
	if object is RigidBody3D or object is CharacterBody3D or object is AnimatableBody3D or object is PhysicalBone3D:
		return 0
	if object is Destructible3D or not state.get_contact_collider_velocity_at_position(contact).is_zero_approx():
		return 0
	var node := object as Node
	if not node:
		return rid.get_id()
	if not node.tree_exiting.is_connected(_on_support_exiting):
		node.tree_exiting.connect(_on_support_exiting.bind(node.get_instance_id()), CONNECT_ONE_SHOT)
	return node.get_instance_id()


## The debris itself only sounds, since the runtime judges landings by its motion. An island harms another destructible.
func _report_impact(
	simulation: Simulation, body: LooseBody, state: PhysicsDirectBodyState3D, contact: int, speed: float
) -> void:
	var point := state.get_contact_local_position(contact)
	var impulse := state.get_contact_local_normal(contact) * speed * body.mass
	var chunk := body.chunk_of_shape(state.get_contact_local_shape(contact))
	simulation.report_impact(chunk, point, impulse, Simulation.Cause.HARMLESS)

	var rid := state.get_contact_collider(contact)
	var other: Simulation = _simulations.get(rid)
	if other and other != simulation and other.is_owner and body.chunks.size() > 1:
		var other_chunk := other.chunk_at(rid, state.get_contact_collider_shape(contact), point)
		other.report_impact(other_chunk, point, -impulse, Simulation.Cause.STRUCK)


func _on_support_exiting(id: int) -> void:
	support_lost.emit(id)
