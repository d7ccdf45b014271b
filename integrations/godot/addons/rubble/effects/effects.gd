# SPDX-License-Identifier: MIT
@icon("../icon.svg")
class_name RubbleEffects
extends Node3D
## Dust, grit, bullet marks and sounds for every [Destructible3D] in its [World3D].
##
## Add one anywhere in a level. Each effect takes its colour from what was hit, and its kind from the surface. However
## much breaks, it draws in four calls and plays at most [member most_voices] sounds.

const Dust := preload("dust.gd")
const Grit := preload("grit.gd")
const Marks := preload("marks.gd")
const Palette := preload("palette.gd")
const Sounds := preload("sounds.gd")
const Substance := preload("substance.gd")

## Bullets apart. More than this in one frame would not be told apart.
const _MOST_CUES_A_FRAME := 32
## How wide a cloud is for each metre of what made it.
const _CLOUD_WIDTHS: Dictionary[String, float] = {"break": 3.0, "impact": 3.0, "fall": 1.8, "chip": 3.5}
## Under this loudness, a knock raises nothing.
const _LEAST_DUSTY_KNOCK := 0.3

## Multiplies how thick dust is. 0 is none.
@export_range(0.0, 2.0, 0.05) var dust := 1.0
## Whether crumbs, splinters, glints of glass and sparks fly.
@export var grit := true
## When there are this many bullet marks, the oldest gives way.
@export_range(0, 1024) var most_marks := 128:
	set(value):
		most_marks = maxi(value, 0)
		_marks.set_capacity(most_marks)

@export_group("Sound")
## A folder of files named for their clips, such as [code]brick_break.wav[/code]. Those that differ by a number at the
## end are variants. [code]default_break[/code] and the like serve every surface that has no file.
@export_dir var sound_folder := "":
	set(value):
		sound_folder = value
		_sounds.read_folder(value)
## Whether a clip that has no file gets a plain generated sound.
@export var generated_sounds := true
## When this many play, the faintest gives way. 0 is silence.
@export_range(0, 64) var most_voices := 16
@export var sound_bus := &"Master"

var _dust: Dust = _adopt(Dust.new())
var _grit: Grit = _adopt(Grit.new())
var _marks: Marks = _adopt(Marks.new(most_marks))
var _sounds: Sounds = _adopt(Sounds.new())
var _palette := Palette.new()
var _frame := -1
var _cues_in_frame := 0


## A cloud that grows to about [param size] metres across, as for a blast of your own.
func add_dust(at: Vector3, size: float, colour: Color, velocity := Vector3.ZERO) -> void:
	_dust.add_cloud(at, size, Color(colour, colour.a * dust), velocity)


## All that a bullet does to the eye and ear, for a thing that is no destructible. [param surface] is a name such as
## [code]"wood"[/code]. The mark stays where it is, or moves with [param carrier].
func add_bullet_hit(at: Vector3, normal: Vector3, surface: String, colour: Color, carrier: Node3D = null) -> void:
	var substance := Substance.of(surface, "")
	_show_bullet(at, normal, substance, colour)
	_marks.add(at, normal, substance, colour, carrier if carrier else self)
	_play(surface + "_bullet", "bullet", substance, at, 1.0)


## Takes away all dust, grit and marks, and stops all sounds.
func clear() -> void:
	_dust.clear()
	_grit.clear()
	_marks.clear()
	_sounds.stop()


# Not _ready and the like, which a script that extends this one would hide.
func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		add_to_group(&"_rubble_effects")
		if generated_sounds:
			_sounds.prepare_generated()
	elif what == NOTIFICATION_EXIT_TREE:
		clear()


func _adopt(part: Node) -> Node:
	add_child(part, false, INTERNAL_MODE_BACK)
	return part


## The extension's cues.h describes them.
func _take_cues(cues: Array) -> void:
	if _frame != Engine.get_process_frames():
		_frame = Engine.get_process_frames()
		_cues_in_frame = 0
	for cue: Dictionary in cues:
		var id: int = cue.node
		var source: Destructible3D = instance_from_id(id)
		if not source or not source.bundle or not source.is_inside_tree() or source.get_world_3d() != get_world_3d():
			continue
		_cues_in_frame += 0 if cue.kind == "bullet" else 1
		if cue.kind == "bullet" or _cues_in_frame <= _MOST_CUES_A_FRAME:
			_take_cue(cue, source)


func _take_cue(cue: Dictionary, source: Destructible3D) -> void:
	var kind: String = cue.kind
	var clip: String = cue.clip
	var surface: String = cue.surface
	var at: Vector3 = cue.position
	var loudness: float = cue.loudness
	var material: int = cue.material
	var substance := Substance.of(surface, clip)
	if not clip.is_empty() and not source.sounds.get(clip):
		# A rifle round has too little impulse to be heard beside what add_bullet_hit plays.
		_play(clip, kind, substance, at, 1.0 if kind == "bullet" else loudness)
	if not source.is_visible_in_tree() or kind == "impact" and loudness < _LEAST_DUSTY_KNOCK:
		return

	var colour := _palette.colour_of(source, material)
	if kind == "bullet":
		var normal: Vector3 = cue.normal
		var chunk: int = cue.marked_chunk
		_show_bullet(at, normal, substance, colour)
		var mark := _marks.add(at, normal, substance, colour, source) if chunk >= 0 else null
		if mark:
			source.attach(mark, chunk)
		return
	var volume: float = cue.volume
	var velocity: Vector3 = cue.velocity
	var size := pow(volume, 1.0 / 3.0) * (loudness if kind == "impact" else 1.0)
	add_dust(at, size * _CLOUD_WIDTHS[kind], Color(colour, substance.dustiness), velocity)
	if grit and kind != "fall":
		_grit.add_shower(at, size, substance, colour, velocity, kind != "impact")


func _show_bullet(at: Vector3, normal: Vector3, substance: Substance, colour: Color) -> void:
	_dust.add_puff(at, normal, Color(colour, substance.dustiness * dust))
	if grit:
		_grit.add_spray(at, normal, substance, colour)


func _play(clip: String, kind: String, substance: Substance, at: Vector3, loudness: float) -> void:
	var stream := _sounds.find(clip, kind)
	if not stream and generated_sounds:
		stream = _sounds.find_generated(substance.timbre, kind)
	if stream and is_inside_tree():
		_sounds.play(stream, at, loudness, sound_bus, most_voices)
