# SPDX-License-Identifier: MIT
extends RefCounted
## Plain sounds for a game that has none yet: knocks of noise, through the resonances of a kind of substance.

const Substance := preload("substance.gd")

const RATE := 22050
## Leaves room for several at once.
const PEAK := 0.5
## For each timbre: three resonances in Hz, the seconds for which they ring, the share of plain noise, and how bright
## that is, from 0 to 1.
const TIMBRES: Dictionary[Substance.Timbre, Array] = {
	Substance.Timbre.STONE: [Vector3(85, 310, 1150), 0.008, 1.0, 0.22],
	Substance.Timbre.WOOD: [Vector3(190, 470, 1050), 0.018, 0.5, 0.35],
	Substance.Timbre.GLASS: [Vector3(2900, 4650, 7100), 0.045, 0.3, 0.75],
	Substance.Timbre.METAL: [Vector3(430, 1190, 2710), 0.11, 0.15, 0.6],
	Substance.Timbre.SOFT: [Vector3(70, 130, 260), 0.008, 0.8, 0.06],
}
## For each kind of clip: its seconds, the seconds in which a knock dies away, how many knocks follow the first, and
## what multiplies its pitch.
const KINDS: Dictionary[String, Array] = {
	"bullet": [0.25, 0.012, 2, 1.3],
	"impact": [0.35, 0.03, 3, 0.85],
	"break": [0.8, 0.035, 22, 1.0],
}

## By timbre and kind.
var streams: Dictionary[Array, AudioStreamWAV]

var _random := RandomNumberGenerator.new()


func make_all() -> void:
	_random.seed = 1
	for timbre in TIMBRES:
		for kind in KINDS:
			streams[[timbre, kind]] = _make(TIMBRES[timbre], KINDS[kind])


func _make(timbre: Array, kind: Array) -> AudioStreamWAV:
	var pitches: Vector3 = timbre[0] * kind[3]
	var damping: float = 1.0 - 1.0 / (timbre[1] * RATE)
	var noisiness: float = timbre[2]
	var brightness: float = timbre[3] * kind[3]
	var seconds: float = kind[0]
	var count := roundi(seconds * RATE)
	var decay: float = 1.0 - 1.0 / (kind[1] * RATE)
	var knock_chance: float = kind[2] / float(count)

	var samples := PackedFloat32Array()
	samples.resize(count)
	# Three resonators side by side, each a point that circles as it spirals in.
	var across := Vector3.ZERO
	var along := Vector3.ZERO
	var turn := _turn_of(pitches)
	var drive := sqrt(1.0 - damping) * 2.0
	var force := 1.0
	var hiss := 0.0
	var peak := 0.0
	for index in count:
		var left := 1.0 - float(index) / count
		if _random.randf() < knock_chance * 2.0 * left:
			force = maxf(force, left * left * _random.randf_range(0.2, 0.8))
			turn = _turn_of(pitches * _random.randf_range(0.9, 1.1)) if knock_chance * count > 5.0 else turn
		force *= decay
		var noise := _random.randf_range(-force, force)
		hiss += (noise - hiss) * brightness
		across = across * damping * damping - along * turn + Vector3.ONE * noise * drive
		along += across * turn
		var sample := (hiss * noisiness / sqrt(brightness) + along.dot(Vector3(0.5, 0.3, 0.2))) * minf(1.0, left * 4.0)
		samples[index] = sample
		peak = maxf(peak, absf(sample))
	return _to_stream(samples, PEAK / peak)


static func _turn_of(pitches: Vector3) -> Vector3:
	var half_angles := pitches.minf(RATE * 0.4) * PI / RATE
	return Vector3(sin(half_angles.x), sin(half_angles.y), sin(half_angles.z)) * 2.0


static func _to_stream(samples: PackedFloat32Array, gain: float) -> AudioStreamWAV:
	var bytes := PackedByteArray()
	bytes.resize(samples.size() * 2)
	for index in samples.size():
		bytes.encode_s16(index * 2, int(samples[index] * gain * 32767.0))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = bytes
	return stream
