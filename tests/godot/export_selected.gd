extends Node3D
## Plays a scene that was exported by itself, and so preloads nothing.


func _ready() -> void:
	if ResourceLoader.exists("res://demo/street.tscn") or ProjectSettings.has_setting("autoload/_rubble_export_0"):
		push_error("The export has more than this scene needs.")
	var wall: Destructible3D = $Wall
	var effects: RubbleEffects = $Effects
	wall.explode(Vector3(0, 1.5, 0.3), 60000.0, 1.5)
	var is_heard := effects._sounds.voices.any(func(voice: AudioStreamPlayer3D) -> bool: return voice.playing)
	for step in 30:
		await get_tree().physics_frame
	var standing := wall.get_standing_count()
	print("%d chunks stand. The folder's sound played: %s" % [standing, is_heard])
	effects.free()
	# The audio thread lets go of sounds in real time.
	for frame in 10:
		OS.delay_msec(20)
		await get_tree().process_frame
	get_tree().quit(0 if is_heard and standing > 0 and standing < wall.bundle.get_chunk_count() else 1)
