@tool
extends "suite.gd"
## RubbleEffects. A headless renderer keeps no instances of a mesh, so these look at what the node gave it.

const Bursts := preload("res://addons/rubble/effects/bursts.gd")
const Marks := preload("res://addons/rubble/effects/marks.gd")
const Synthesis := preload("res://addons/rubble/effects/synthesis.gd")

const BULLET := Vector3(0, 0, -10)

var _effects: RubbleEffects


func test_a_bullet_leaves_a_mark_that_goes_with_its_chunk() -> void:
	_add_effects()
	var wall := add("wall")
	var lost: Array[Node3D] = []
	wall.attachment_lost.connect(lost.append)
	await wait(0.05)
	wall.shoot(Vector3(0.5, 2.5, 0.15), BULLET, 100.0)
	var mark := _marks()[0]
	check(mark.global_position.distance_to(Vector3(0.5, 2.5, 0.15)) < 0.002, "the mark is where the bullet was")
	check(mark.global_basis.z.normalized().z > 0.999, "it faces out of the wall")
	var counts := [_count(_effects._dust.puffs), _count(_effects._grit), _voices().size()]
	check_equal(counts, [1, 1, 1], "the puffs, sprays and sounds")

	wall.position.x += 3.0
	await wait(0.1)
	check_between(mark.global_position.x, 3.49, 3.51, "its place on a wall that has moved")
	wall.reset()
	await wait(0.05)
	check_equal(_marks().size(), 0, "the marks after a reset")
	check_equal(lost.size(), 0, "the nodes that the game is told of")


func test_dust_suits_the_size_and_substance_of_what_broke() -> void:
	_add_effects()
	var reaches: Array[float] = []
	for size: float in [1.0, 3.0]:
		var wall := add("wall", Vector3(size * 20.0, 0, 0))
		wall.scale *= size
		await wait(0.05)
		wall.damage_chunk(wall.get_chunk_at(wall.to_global(Vector3(0, 2.9, 0))), INF)
		var pool := _effects._dust.clouds if _count(_effects._dust.clouds) > 0 else _effects._dust.puffs
		reaches.append(pool.multimesh.custom_aabb.size.x)
		_effects.clear()
	check_between(reaches[1] / reaches[0], 2.5, 3.5, "how much wider a threefold wall's dust is")

	wreck(add("pane"))
	check_equal(_count(_effects._dust.clouds) + _count(_effects._dust.puffs), 0, "the dust of glass")
	check(_count(_effects._grit) > 0, "glass glints")


func test_colours_are_those_of_the_material_its_texture_and_its_override() -> void:
	_add_effects()
	var wall := add("wall")
	var image := Image.create_empty(64, 32, true, Image.FORMAT_RGB8)
	image.fill(Color(0.8, 0.2, 0.0))
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color(1, 0, 1)
	paint.albedo_texture = ImageTexture.create_from_image(image)
	var plain := wall.bundle.get_materials()[0] as BaseMaterial3D
	check(_effects._palette.colour_of(wall, 0).is_equal_approx(plain.albedo_color), "it is the material's")
	wall.material_overrides = {plain.resource_name: paint}
	check_equal(_effects._palette.colour_of(wall, 0).to_html(false), "cc0000", "the colour under an override")


func test_a_collapse_stays_within_bounds_and_then_costs_nothing() -> void:
	_add_effects()
	_effects.most_marks = 5
	_effects.most_voices = 3
	var house := add("house")
	await wait(0.05)
	for shot in 12:
		_effects.add_bullet_hit(Vector3(shot * 4.0, 0, 9), Vector3.UP, "earth", Color.BROWN)
	await wait(0.05)
	check_equal(_marks().size(), 5, "the marks")
	var nodes := _effects.find_children("*", "", true, false).size()
	undermine(house)
	var most_clouds := 0
	for step in 180:
		await get_tree().physics_frame
		most_clouds = maxi(most_clouds, _count(_effects._dust.clouds))
	check_between(most_clouds, 15, _effects._dust.MOST_CLOUDS, "the most clouds")
	check_equal(_effects._sounds.voices.size(), 3, "the voices")
	check_equal(_effects.find_children("*", "", true, false).size(), nodes, "the number of its nodes")
	house.free()
	await wait(11.0)
	for pool: Bursts in [_effects._dust.clouds, _effects._dust.puffs, _effects._grit]:
		check(not pool.visible and not pool.is_processing(), "a pool rests")


func test_old_damage_and_other_worlds_raise_no_dust() -> void:
	var wall := add("wall")
	wreck(wall)
	var state := wall.save_state()
	wall.reset()
	_add_effects()
	wall.load_state(state)
	check_equal(_count(_effects._grit), 0, "the grit from loading a state")
	wall.free()

	var window := SubViewport.new()
	window.own_world_3d = true
	add_child(window)
	wreck(add("wall", Vector3.ZERO, window))
	check_equal(_count(_effects._grit), 0, "the grit from another world")


func test_clips_come_from_the_node_the_folder_or_the_generator() -> void:
	_add_effects()
	var folder := DirAccess.create_temp("sounds")
	var wall := add("wall")
	await wait(0.05)
	var clip := wall.get_surface_at(wall.get_chunk_at(Vector3(0, 1, 0.15)), Vector3(0, 1, 0.15)) + "_bullet"
	var files: Array[String] = [clip + "_1", clip.to_upper() + " 02", "default_bullet", clip + "ish"]
	for file in files:
		var stream := AudioStreamWAV.new()
		stream.resource_name = file
		stream.data = "0".repeat(44100).to_ascii_buffer()
		ResourceSaver.save(stream, folder.get_current_dir().path_join(file + ".res"))
	var heard := func(shoot: Callable) -> Array:
		await wait(0.1)
		_effects.clear()
		shoot.call()
		var names := []
		for voice in _voices():
			var variants := voice.stream as AudioStreamRandomizer
			for index in variants.streams_count:
				names.append(variants.get_stream(index).resource_name)
		names.sort()
		return names
	var at_wall := wall.shoot.bind(Vector3(0, 1, 0.15), BULLET, 1.0)
	var at_ice := _effects.add_bullet_hit.bind(Vector3.ZERO, Vector3.UP, "ice", Color.WHITE)

	check_equal(await heard.call(at_wall), [""], "what plays with no folder")
	check_equal(_voices()[0].volume_linear, 1.0, "a bullet's volume")
	_effects.generated_sounds = false
	check_equal(await heard.call(at_wall), [], "what plays with no folder and none generated")
	_effects.sound_folder = folder.get_current_dir()
	check_equal(await heard.call(at_wall), [files[1], files[0]], "the variants")
	check_equal(await heard.call(at_ice), [files[2]], "what plays for a surface with no file")
	wall.sounds[clip] = AudioStreamWAV.new()
	check_equal(await heard.call(at_wall), [], "what plays beside the node's own stream")
	expected_errors = ["there is no folder"]
	_effects.sound_folder = "res://no/such/folder"


func test_generated_sounds_die_away_and_glass_is_brighter_than_stone() -> void:
	var synthesis := Synthesis.new()
	synthesis.make_all()
	var crossings: Dictionary[Array, int] = {}
	for key in synthesis.streams:
		var bytes := synthesis.streams[key].data
		var samples := range(0, bytes.size(), 2).map(bytes.decode_s16)
		var peak: float = samples.map(absi).max()
		check_between(peak, 16000, 16400, "the peak of %s" % [key])
		check(samples.slice(-100).all(func(sample: int) -> bool: return absi(sample) < 200), "%s ends quietly" % [key])
		crossings[key] = range(1, 2000).filter(func(i: int) -> bool: return samples[i] * samples[i - 1] < 0).size()
	const Timbre := Synthesis.Substance.Timbre
	check(crossings[[Timbre.GLASS, "break"]] > 2 * crossings[[Timbre.STONE, "break"]], "glass is brighter")


func _add_effects() -> void:
	add_ground()
	_effects = RubbleEffects.new()
	add_child(_effects)


func _count(pool: Bursts) -> int:
	return pool.multimesh.visible_instance_count


func _marks() -> Array[Node3D]:
	var pins: Array[Node3D] = []
	pins.assign(find_children("*", "Node3D", true, false).filter(func(node: Node) -> bool: return node is Marks.Pin))
	return pins


func _voices() -> Array[AudioStreamPlayer3D]:
	var playing: Array[AudioStreamPlayer3D] = []
	playing.assign(_effects._sounds.voices.filter(func(voice: AudioStreamPlayer3D) -> bool: return voice.playing))
	return playing
