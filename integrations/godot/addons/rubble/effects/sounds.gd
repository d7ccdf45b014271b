# SPDX-License-Identifier: MIT
extends Node3D
## Finds the stream for a clip, and plays it on one of a limited number of voices.

const Synthesis := preload("synthesis.gd")

const EXTENSIONS: PackedStringArray = ["wav", "ogg", "mp3", "tres", "res"]
const PITCH_SPREAD := 1.12
## In seconds: one stream that starts twice within this, in about one place, is only louder.
const ECHO_SECONDS := 0.04
const ECHO_DISTANCE := 3.0


class Voice:
	extends AudioStreamPlayer3D

	var started := 0.0
	## How loud it was at the camera when it started.
	var prominence := 0.0


var voices: Array[Voice]

## By the clip's name, in small letters.
var _clips: Dictionary[String, AudioStreamRandomizer]
var _generated: Dictionary[Array, AudioStreamRandomizer]
var _synthesis := Synthesis.new()
var _synthesis_task := -1


## The files of a folder, and of those below it, that may be sounds. It works in an exported game too.
static func files_in(folder: String) -> PackedStringArray:
	var files := PackedStringArray()
	for entry in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			files.append_array(files_in(folder.path_join(entry)))
		elif entry.get_extension().to_lower() in EXTENSIONS:
			files.append(folder.path_join(entry))
	return files


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _synthesis_task >= 0:
		WorkerThreadPool.wait_for_task_completion(_synthesis_task)


func read_folder(folder: String) -> void:
	_clips.clear()
	if folder.is_empty():
		return
	if not DirAccess.dir_exists_absolute(folder):
		push_error("RubbleEffects.sound_folder: there is no folder %s." % folder)
		return
	for path in files_in(folder):
		var stream := load(path) as AudioStream
		if not stream:
			continue
		# A clip's own name may end in a number too.
		var whole := path.get_file().get_basename().to_lower()
		var stem := whole.rstrip("0123456789").rstrip(" _-.")
		for clip: String in {whole: true, stem: true}:
			if not _clips.has(clip):
				_clips[clip] = _make_randomizer()
			_clips[clip].add_stream(-1, stream)


## [param kind] is bullet, impact or break. Null if the folder has nothing for it.
func find(clip: String, kind: String) -> AudioStream:
	return _clips.get(clip.to_lower(), _clips.get("default_" + kind))


## Starts on them in another thread.
func prepare_generated() -> void:
	if _generated.is_empty() and _synthesis_task < 0:
		_synthesis_task = WorkerThreadPool.add_task(_synthesis.make_all)


func find_generated(timbre: int, kind: String) -> AudioStream:
	if _generated.is_empty():
		prepare_generated()
		WorkerThreadPool.wait_for_task_completion(_synthesis_task)
		_synthesis_task = -1
		for key in _synthesis.streams:
			_generated[key] = _make_randomizer()
			_generated[key].add_stream(-1, _synthesis.streams[key])
	return _generated.get([timbre, kind])


func play(stream: AudioStream, at: Vector3, loudness: float, bus: StringName, most_voices: int) -> void:
	while voices.size() > maxi(most_voices, 0):
		var surplus: Voice = voices.pop_back()
		surplus.free()
	var camera := get_viewport().get_camera_3d()
	var prominence := loudness / (1.0 + (camera.global_position.distance_to(at) / 10.0 if camera else 0.0))
	var now := float(Engine.get_physics_frames()) / Engine.physics_ticks_per_second
	var faintest: Voice = null
	var least := prominence
	for voice in voices:
		var age := now - voice.started
		if voice.stream == stream and age < ECHO_SECONDS and voice.position.distance_to(at) < ECHO_DISTANCE:
			return
		var left := voice.prominence / (1.0 + 4.0 * age) if voice.playing else 0.0
		if left < least:
			least = left
			faintest = voice
	if least > 0.0 and voices.size() < most_voices:
		faintest = Voice.new()
		faintest.top_level = true
		voices.append(faintest)
		add_child(faintest)
	if faintest:
		faintest.started = now
		faintest.prominence = prominence
		faintest.stream = stream
		faintest.bus = bus
		faintest.volume_linear = loudness
		faintest.position = at
		faintest.play()


func stop() -> void:
	for voice in voices:
		voice.stop()


static func _make_randomizer() -> AudioStreamRandomizer:
	var randomizer := AudioStreamRandomizer.new()
	randomizer.random_pitch = PITCH_SPREAD
	return randomizer
