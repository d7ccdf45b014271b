# SPDX-License-Identifier: MIT
extends RefCounted
## The colours of destructibles' materials, as seen from afar.

const UNKNOWN := Color(0.6, 0.58, 0.55)

## By the texture's instance id. Each is read once, as that waits for the graphics card.
var _means: Dictionary[int, Color]


## In sRGB, for a row of the bundle's materials. An override counts unless it is a shader, whose colour is not known.
func colour_of(destructible: Destructible3D, row: int) -> Color:
	var materials := destructible.bundle.get_materials()
	if row < 0 or row >= materials.size():
		return UNKNOWN
	var override: Material = destructible.material_overrides.get(materials[row].resource_name)
	var material := (override if override is BaseMaterial3D else materials[row]) as BaseMaterial3D
	if not material:
		return UNKNOWN
	var colour := material.albedo_color
	if material.albedo_texture:
		var id := material.albedo_texture.get_instance_id()
		if not _means.has(id):
			_means[id] = _mean_of(material.albedo_texture.get_image())
		colour = (colour.srgb_to_linear() * _means[id].srgb_to_linear()).linear_to_srgb()
	return Color(colour.clamp(), 1.0)


static func _mean_of(image: Image) -> Color:
	const SIDE := 8
	if not image or image.is_empty():
		return UNKNOWN
	# A small level stands for the whole, so that a large image need not be decompressed.
	var level := 0
	while level < image.get_mipmap_count() and mini(image.get_width(), image.get_height()) >> level > SIDE:
		level += 1
	var end := image.get_mipmap_offset(level + 1) if level < image.get_mipmap_count() else image.get_data_size()
	var bytes := image.get_data().slice(image.get_mipmap_offset(level), end)
	var small := Image.create_from_data(
		image.get_width() >> level, image.get_height() >> level, false, image.get_format(), bytes
	)
	if small.is_empty() or small.is_compressed() and small.decompress() != OK:
		return UNKNOWN
	small.resize(SIDE, SIDE)
	var sum := Color(0.0, 0.0, 0.0, 0.0)
	for y in SIDE:
		for x in SIDE:
			sum += small.get_pixel(x, y)
	return sum / (SIDE * SIDE)
