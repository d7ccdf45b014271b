# SPDX-License-Identifier: MIT
extends RefCounted
## How a kind of surface looks and sounds when it is hit.

const Substance := preload("substance.gd")

## The shaders know these by number.
enum Bits { CRUMBS, SPLINTERS, GLINTS, SPARKS }
enum Timbre { STONE, WOOD, GLASS, METAL, SOFT }

## For each built-in surface: its dustiness, bits and timbre.
const SURFACES: Dictionary[String, Array] = {
	"default": [0.8, Bits.CRUMBS, Timbre.STONE],
	"stone": [0.9, Bits.CRUMBS, Timbre.STONE],
	"concrete": [1.0, Bits.CRUMBS, Timbre.STONE],
	"brick": [1.0, Bits.CRUMBS, Timbre.STONE],
	"plaster": [1.2, Bits.CRUMBS, Timbre.STONE],
	"ceramic": [0.4, Bits.CRUMBS, Timbre.GLASS],
	"glass": [0.0, Bits.GLINTS, Timbre.GLASS],
	"ice": [0.3, Bits.GLINTS, Timbre.GLASS],
	"wood": [0.35, Bits.SPLINTERS, Timbre.WOOD],
	"bone": [0.3, Bits.SPLINTERS, Timbre.WOOD],
	"plastic": [0.0, Bits.SPLINTERS, Timbre.WOOD],
	"metal": [0.0, Bits.SPARKS, Timbre.METAL],
	"rubber": [0.0, Bits.CRUMBS, Timbre.SOFT],
	"fabric": [0.3, Bits.SPLINTERS, Timbre.SOFT],
	"cardboard": [0.2, Bits.SPLINTERS, Timbre.SOFT],
	"foliage": [0.1, Bits.SPLINTERS, Timbre.SOFT],
	"snow": [1.2, Bits.CRUMBS, Timbre.SOFT],
	"earth": [1.0, Bits.CRUMBS, Timbre.SOFT],
}

var dustiness: float
var bits: Bits
var timbre: Timbre


## A surface of the game's own is like the built-in one whose sound it has.
static func of(surface: String, clip: String) -> Substance:
	var row: Array = SURFACES.get(surface, SURFACES.get(clip.get_slice("_", 0), SURFACES.default))
	var substance := Substance.new()
	substance.dustiness = row[0]
	substance.bits = row[1]
	substance.timbre = row[2]
	return substance
