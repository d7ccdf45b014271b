# SPDX-License-Identifier: MIT
extends RefCounted
## The [RubbleProp] nodes of one destructible.

var nodes: Array[RubbleProp]


## Frees those that have broken, and returns the new ones.
func update(destructible: Destructible3D, instance: RubbleInstance) -> Array[RubbleProp]:
	var added: Array[RubbleProp] = []
	if not instance.take_new_props():
		return added
	for description: Dictionary in instance.describe_new_props():
		var prop := _make(description)
		var body: int = description.body
		prop.collision_layer = destructible.collision_layer
		prop.collision_mask = destructible._get_debris_mask()
		prop._destructible = destructible
		prop._on_freed = _on_freed.bind(prop, instance)
		instance.start_prop(body, prop.get_rid())
		added.append(prop)
	nodes.append_array(added)
	free_lost(instance)
	for prop in added:
		destructible.add_child(prop, true, Node.INTERNAL_MODE_BACK)
	return added


func free_lost(instance: RubbleInstance) -> void:
	for prop: RubbleProp in nodes.duplicate():
		if instance.has_prop(prop.get_rid()):
			continue
		nodes.erase(prop)
		prop._on_freed = Callable()
		if prop.get_parent():
			prop.get_parent().remove_child(prop)
		prop.queue_free()


func _on_freed(prop: RubbleProp, instance: RubbleInstance) -> void:
	nodes.erase(prop)
	instance.discard_prop(prop.get_rid())


static func _shape_of(collider: Dictionary) -> Shape3D:
	if collider.points:
		var hull := ConvexPolygonShape3D.new()
		hull.points = collider.points
		return hull
	var box := BoxShape3D.new()
	box.size = collider.size
	return box


static func _make(description: Dictionary) -> RubbleProp:
	var prop := RubbleProp.new()
	for collider: Dictionary in description.shapes:
		var shape := CollisionShape3D.new()
		shape.shape = _shape_of(collider)
		shape.transform = collider.transform
		prop.add_child(shape)
	prop.name = description.name if description.name else "Prop"
	prop.top_level = true
	prop.transform = description.transform
	prop.continuous_cd = description.continuous
	prop.mass = description.mass
	prop.max_contacts_reported = 1
	prop.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	prop.physics_material_override = PhysicsMaterial.new()
	prop.physics_material_override.friction = description.friction
	prop.physics_material_override.bounce = description.bounce
	prop.linear_velocity = description.velocity
	prop.angular_velocity = description.spin
	return prop
