@tool
extends "suite.gd"
## What a player sees, on either physics engine.

const WALL_MIDDLE := Vector3(0, 1.5, 0)


func test_a_whole_wall_stops_every_ray_and_a_grenade_leaves_a_hole() -> void:
	add_ground()
	var wall := add("wall")
	await wait(0.1)
	check_equal(share_of_rays_through(WALL_MIDDLE, Vector2(2, 1.5)), 0.0, "the share through the whole wall")
	wall.explode(WALL_MIDDLE + Vector3(0, 0, 0.35), GRENADE_FORCE, GRENADE_RADIUS * 0.7)
	await wait(3.0)
	check_between(share_of_rays_through(WALL_MIDDLE, Vector2(0.35, 0.35)), 0.9, 1.0, "the share through the hole")
	check_equal(share_of_rays_through(Vector3(1.7, 0.6, 0), Vector2(0.25, 0.5)), 0.0, "the share beside the hole")
	check(await rests(wall, 8.0), "the debris rests")


func test_a_bullet_takes_out_a_grouped_window() -> void:
	add_ground()
	var house := add("house")
	var window := Vector3(-1.75, 1.5, 1.875)
	var clips: Array[String] = []
	house.sound.connect(func(clip: String, _at: Vector3, _volume: float) -> void: clips.append(clip))
	await wait(0.1)
	check_equal(share_of_rays_through(window, Vector2(0.48, 0.48)), 0.0, "the share through the whole window")
	var point: Vector3 = ray(window + Vector3.BACK * 3.0, window).position
	house.shoot(point, Vector3(0, 0, -8), 2000.0)
	await wait(3.0)
	check_between(share_of_rays_through(window, Vector2(0.48, 0.48)), 0.8, 1.0, "the share through pane and frame")
	check_equal(share_of_rays_through(Vector3(1.75, 1.5, 1.875), Vector2(0.48, 0.48)), 0.0, "the share at the other")
	check("glass_bullet" in clips and "glass_break" in clips, "it sounds like glass: %s" % [clips])


func test_a_ball_goes_through_a_pane() -> void:
	for speed: float in [8.0, 60.0]:
		var pane := add("pane", Vector3(speed, 0, 0))
		var whole := pane.get_standing_count()
		var ball := add_ball(Vector3(speed, 1.4, 1.5), Vector3(0, 0, -speed), 4.0)
		await wait(0.5)
		check(ball.position.z < -1.0, "the ball is behind the pane, but is at %s" % ball.position)
		check_between(-ball.linear_velocity.z / speed, 0.5, 0.99, "the share of its speed that it keeps")
		check(pane.get_standing_count() < whole, "the pane broke")


func test_a_ball_bounces_off_a_wall_that_a_heavy_one_breaks() -> void:
	add_ground()
	var wall := add("wall")
	var whole := wall.get_standing_count()
	var clips: Array[String] = []
	wall.sound.connect(func(clip: String, _at: Vector3, _volume: float) -> void: clips.append(clip))
	var ball := add_ball(Vector3(0, 1.5, 1), Vector3(0, 0, -8), 4.0)
	await wait(0.4)
	check(ball.position.z > 0.0, "the light ball stays in front")
	check_equal(wall.get_standing_count(), whole, "the standing count")
	check_equal(clips, ["concrete_impact"], "what sounded")
	add_ball(Vector3(1, 1.5, 1), Vector3(0, 0, -20), 200.0, 0.25)
	await wait(0.4)
	check_between(whole - wall.get_standing_count(), 1, whole / 3.0, "the chunks that the heavy ball broke")


func test_an_undermined_house_falls_and_comes_to_rest() -> void:
	add_ground()
	var house := add("house")
	house.debris_lifetime_scale = 0.0
	var whole := house.get_standing_count()
	await wait(1.0)
	check_equal(house.get_standing_count(), whole, "the standing count before")
	undermine(house)
	check(await rests(house, 15.0), "it comes to rest")
	check_between(house.get_standing_count(), 0, 0.15 * whole, "the standing count after")
	var heights: Array[float] = []
	for chunk in house.bundle.get_chunk_count():
		heights.append(house.get_chunk_transform(chunk).origin.y)
	heights.sort()
	check_between(heights[0], -0.05, 1.0, "the height of the lowest chunk")
	check_between(heights[int(heights.size() * 0.9)], 0.0, 2.2, "the height under which nine tenths lie")


func test_debris_at_rest_is_one_static_body() -> void:
	add_ground()
	var wall := add("wall")
	wall.explode(WALL_MIDDLE + Vector3(0, 0, 0.35), GRENADE_FORCE, 1.2)
	check(await rests(wall, 8.0), "the debris rests")
	var everything := PhysicsShapeQueryParameters3D.new()
	var sphere := SphereShape3D.new()
	sphere.radius = 50.0
	everything.shape = sphere
	var bodies := {}
	for hit in get_world_3d().direct_space_state.intersect_shape(everything, 2000):
		if hit.collider == wall:
			bodies[hit.rid] = true
	check_equal(bodies.size(), 2, "the number of bodies, with that of what stands")
	await wait_for_mesh(wall)
	check_equal(look_of(wall).mesh.get_surface_count(), 2, "the number of draw calls")


func test_debris_at_rest_is_drawn_as_an_ordinary_mesh_until_it_is_hit() -> void:
	add_ground()
	var wall := add("wall", Vector3(5, 0, 0))
	wall.explode(wall.position + WALL_MIDDLE + Vector3(0, 0, 0.35), GRENADE_FORCE, 1.0)
	check(await rests(wall, 8.0), "the debris rests")
	await wait_for_still_mesh(wall)
	var corners := look_of(wall).global_transform * look_of(wall).mesh.get_faces()
	for at in range(0, corners.size(), 30):
		var chunk := wall.get_chunk_at(corners[at])
		var distance: float = wall.get_closest_point(chunk, corners[at]).distance
		check_between(distance, -0.03, 0.03, "a corner's distance from a chunk")
	wall.explode(wall.position + Vector3(1.5, 2.5, 0.3), GRENADE_FORCE, 0.6)
	await wait_for_mesh(wall)
	check_equal(is_skinned(wall), true, "whether it is skinned after a hit")


func test_a_ray_leads_to_its_chunk_wherever_that_is() -> void:
	add_ground()
	var wall := add("wall")
	await wait(0.1)
	var chunk := wall.get_chunk_from_ray(ray(WALL_MIDDLE + Vector3.BACK, WALL_MIDDLE))
	check(wall.get_chunk_transform(chunk).origin.distance_to(WALL_MIDDLE) < 0.5, "the chunk is where the ray hit")
	var mark := Node3D.new()
	add_child(mark)
	mark.position = wall.get_chunk_transform(chunk).origin
	wall.attach(mark, chunk)
	wall.explode(WALL_MIDDLE + Vector3(0, 0, 0.2), 8000.0, 0.4)
	check(await rests(wall, 8.0), "the debris rests")
	var place := wall.get_chunk_transform(chunk).origin
	check(place.y < 0.8 and mark.position.is_equal_approx(place), "the mark fell with the chunk")
	var hit := ray(place + Vector3.UP, place)
	var collider: Object = hit.collider
	var point: Vector3 = hit.position
	check_equal(Destructible3D.from_collider(collider), wall, "what the ray met")
	check_equal(wall.get_chunk_from_ray(hit), wall.get_chunk_at(point), "the chunk of the ray")
	var lost: Array[Node3D] = []
	wall.attachment_lost.connect(lost.append)
	wall.reset()
	check_equal(lost, [mark], "what a reset lets go")


func test_a_bullet_sounds_like_the_triangle_that_it_hits() -> void:
	var block := add("submeshes")
	var clips: Array[String] = []
	block.sound.connect(func(clip: String, _at: Vector3, _volume: float) -> void: clips.append(clip))
	await wait(0.1)
	var surfaces := {}
	for shot in 60:
		var direction := Vector3(randfn(0, 1), randfn(0, 1), randfn(0, 1)).normalized()
		var hit := ray(Vector3.UP + direction * 4.0, Vector3.UP)
		var point: Vector3 = hit.position
		var surface := block.get_surface_at(block.get_chunk_from_ray(hit), point)
		surfaces[surface] = true
		clips.clear()
		block.shoot(point, -direction, 1.0)
		check_equal(clips, [surface + "_bullet"], "the sound")
	check_equal(surfaces.size(), 3, "the number of surfaces hit")


func test_a_prop_is_pushed_whole_and_breaks_when_thrown_hard() -> void:
	add_ground()
	var crate := add("prop", Vector3(0, 0.01, 0))
	await wait(0.5)
	var prop := crate.get_props()[0]
	var start := prop.global_position
	prop.apply_central_impulse(Vector3(2, 0, 0) * prop.mass)
	await wait(1.0)
	check(crate.get_props() == [prop] and prop.global_position.x > start.x + 0.1, "it slid, whole")
	var drawn_middle := look_of(crate).global_transform * look_of(crate).get_aabb().get_center()
	check(drawn_middle.distance_to(prop.global_position) < 0.02, "it is drawn where it is")
	var broken: Array[int] = []
	crate.chunk_broken.connect(func(chunk: int, _at: Vector3) -> void: broken.append(chunk))
	prop.global_position += Vector3.UP
	prop.linear_velocity = Vector3(0, -25, 0)
	await wait(0.5)
	check(not is_instance_valid(prop) and not broken.is_empty(), "it broke")


func test_debris_falls_when_what_it_lies_on_goes() -> void:
	add_ground()
	var platform := add_ground(self, Vector3(30, 0.5, 30), Vector3(0, 3, 0))
	var pane := add("pane", Vector3(0, 3, 0))
	pane.debris_lifetime_scale = 0.0
	for chunk in pane.bundle.get_chunk_count():
		pane.damage_chunk(chunk, INF)
	check(await rests(pane, 10.0), "it rests on the platform")
	platform.queue_free()
	await wait(2.0)
	for chunk in pane.bundle.get_chunk_count():
		check(pane.get_chunk_transform(chunk).origin.y < 1.0, "chunk %d fell" % chunk)


func test_a_sleeping_body_falls_when_the_chunks_under_it_go() -> void:
	add_ground()
	var wall := add("wall")
	var ball := add_ball(Vector3(0, 3.15, 0), Vector3.ZERO, 1.0)
	await wait(2.0)
	check(ball.sleeping and ball.position.y > 3.0, "the ball sleeps on the wall")
	wall.explode(Vector3(0, 2.6, 0.3), GRENADE_FORCE * 3.0, 1.5)
	await wait(1.0)
	check(not ball.position.is_equal_approx(Vector3(0, 3.15, 0)) and ball.position.y < 3.0, "the ball fell")


func test_a_blast_from_a_contact_signal_waits_for_the_engine() -> void:
	var wall := add("wall")
	wall.damage_chunk(wall.get_chunk_at(Vector3(2, 3, 0)), INF)
	var before := wall.get_standing_count()
	var grenade := add_ball(Vector3(0, 1.5, 1), Vector3(0, 0, -6), 0.4, 0.06)
	grenade.contact_monitor = true
	grenade.max_contacts_reported = 1
	grenade.body_entered.connect(
		func(_body: Node) -> void: Destructible3D.explode_all(get_world_3d(), grenade.position, GRENADE_FORCE, 1.0)
	)
	await wait(1.0)
	check(wall.get_standing_count() < before, "the grenade went off")


func test_a_load_breaks_what_stands_without_it() -> void:
	add_ground()
	var house := add("house")
	var whole := house.get_standing_count()
	var roof := Vector3(0, 3.2, 0)
	house.set_load(house.get_chunk_at(roof), roof, Vector3.DOWN * 800.0)
	await wait(1.0)
	check_equal(house.get_standing_count(), whole, "the count under a person")
	house.set_load(house.get_chunk_at(roof), roof, Vector3.DOWN * 2e7)
	await wait(2.0)
	check(house.get_standing_count() < whole, "the roof gave way")


func test_the_budget_limits_debris_across_instances() -> void:
	ProjectSettings.set_setting("rubble/debris/most_bodies", 30)
	add_ground()
	var walls: Array[Destructible3D] = [add("wall"), add("wall", Vector3(10, 0, 0))]
	for wall in walls:
		wall.explode(wall.position + Vector3(0, 2.5, 0.3), GRENADE_FORCE, 1.8)
	await wait(0.1)
	check_equal(walls[0]._world.runtime.count_debris(), 30, "the number of bodies")
	ProjectSettings.set_setting("rubble/debris/most_bodies", null)


func test_debris_that_expires_shrinks_first_and_cover_stays() -> void:
	add_ground()
	var pane := add("pane")
	var wall := add("slab", Vector3(10, 0, 0))
	wreck(self)
	check(await rests(pane, 10.0), "the debris rests")
	var marks: Array[Node3D] = []
	var lost: Array[Node3D] = []
	for piece: Destructible3D in [pane, wall]:
		marks.append(Node3D.new())
		add_child(marks[-1])
		piece.attachment_lost.connect(lost.append)
		piece.attach(marks[-1], piece.get_chunk_at(piece.position))
	var chunk := pane.get_chunk_at(pane.position)
	var sizes: Array[float] = []
	for piece: Destructible3D in [pane, wall]:
		piece.debris_lifetime_scale = 0.01
	for step in 300:
		await get_tree().process_frame
		if lost.is_empty():
			var bone: Transform3D = pane._instance.get_bones(Transform3D(), 1.0)[chunk]
			sizes.append(bone.basis.get_scale().x)
	check_equal(lost, [marks[0]], "what has gone")
	check(sizes.any(func(size: float) -> bool: return size > 0.4 and size < 0.6), "it was half its size on the way")
	check_between(sizes[-1], 0.0, 0.1, "its size as it goes")


func test_what_is_left_of_a_prop_is_a_prop() -> void:
	add_ground()
	var crate := add("prop", Vector3(0, 0.01, 0))
	crate.debris_lifetime_scale = 0.01
	await wait(0.3)
	var whole := crate.get_props()[0]
	var mass := whole.mass
	var spawned: Array[RubbleProp] = []
	crate.prop_spawned.connect(spawned.append)
	crate.damage_chunk(crate.get_chunk_at(Vector3(1, 1, 1)), INF)
	await wait(4.0)
	check(not is_instance_valid(whole) and spawned.size() == 1, "a new prop took the place of the whole one")
	check_equal(crate.get_props(), spawned, "its props")
	check_between(spawned[0].mass / mass, 0.7, 0.99, "the share of its mass")
	check_equal(ray(Vector3(0, 2, 0), Vector3.ZERO).collider, spawned[0], "what a ray meets")
	var start := crate.get_chunk_transform(crate.get_chunk_at(Vector3(-1, 0, -1))).origin
	spawned[0].linear_velocity = Vector3(-3, 0, 0)
	await wait(1.0)
	check(bounds_of(places_of(crate)).position.x < start.x - 0.3, "its chunks go where it is pushed")


func test_a_whole_prop_keeps_its_openings() -> void:
	add_ground()
	var prop := add("shaft").get_props()[0]
	await wait(0.2)
	check_equal(ray(Vector3(0.2, 3, 0), Vector3(0.2, 0.1, 0)).get("collider"), prop, "what a ray meets at its rim")
	check(ray(Vector3(0, 3, 0), Vector3(0, 0.1, 0)).is_empty(), "a ray passes down its middle")
