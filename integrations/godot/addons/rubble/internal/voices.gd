# SPDX-License-Identifier: MIT
extends Node3D
## Plays the sounds of one destructible. When all voices are busy, the oldest gives way.

const MOST_VOICES := 8

var _next := 0


func play(stream: AudioStream, at: Vector3, volume: float, bus: StringName) -> void:
	if _next == get_child_count():
		add_child(AudioStreamPlayer3D.new())
	var voice: AudioStreamPlayer3D = get_child(_next)
	_next = (_next + 1) % MOST_VOICES
	voice.stream = stream
	voice.bus = bus
	voice.volume_linear = volume
	voice.global_position = at
	voice.play()
