# SPDX-License-Identifier: MIT
@tool
extends RefCounted
## A bundle's materials are glTF's, so Godot's own importer converts them, as it would the source model's.
##
## It is given a one-pixel stand-in for each image. The real ones are put in afterwards, so that bundles can share them.
## Only a specular-glossiness material needs its real images at once, as Godot makes new ones from them.

const SPECULAR_GLOSSINESS_SLOTS: PackedStringArray = ["diffuseTexture", "specularGlossinessTexture"]

## Weak references to embedded images, by a hash of their bytes.
static var _shared_textures: Dictionary[String, WeakRef]


static func convert(tables: RubbleTables, external_textures: Dictionary[String, Texture2D]) -> Array[BaseMaterial3D]:
	var textures: Array[Texture2D] = []
	var texture_count: int = tables.get_model().textures
	for index in texture_count:
		var row := tables.get_texture(index)
		var bytes: PackedByteArray = row.bytes
		textures.append(external_textures.get(row.path) if bytes.is_empty() else _shared_texture(bytes, row))
	var state := GLTFState.new()
	state.handle_binary_image_mode = GLTFState.HANDLE_BINARY_IMAGE_MODE_EMBED_AS_UNCOMPRESSED
	GLTFDocument.new().append_from_buffer(JSON.stringify(_document(tables, textures)).to_utf8_buffer(), "", state)
	var stand_ins := state.get_images()

	var converted := state.get_materials()
	var materials: Array[BaseMaterial3D] = []
	var count: int = tables.get_model().materials
	for index in count:
		var material: BaseMaterial3D = converted[index] if index < converted.size() else StandardMaterial3D.new()
		material.resource_name = tables.get_material(index).name
		material.vertex_color_use_as_albedo = tables.get_model().has_colours
		material.vertex_color_is_srgb = true
		for slot in BaseMaterial3D.TEXTURE_MAX:
			var image := stand_ins.find(material.get_texture(slot))
			if image >= 0:
				material.set_texture(slot, textures[image])
		materials.append(material)
	return materials


static func load_external_textures(tables: RubbleTables, folder: String) -> Dictionary[String, Texture2D]:
	var textures: Dictionary[String, Texture2D] = {}
	var count: int = tables.get_model().textures
	for index in count:
		var row := tables.get_texture(index)
		var bytes: PackedByteArray = row.bytes
		var relative_path: String = row.path
		var path := folder.path_join(relative_path).simplify_path()
		if not bytes.is_empty():
			continue
		if ResourceLoader.exists(path):
			textures[relative_path] = load(path)
		elif FileAccess.file_exists(path):
			textures[relative_path] = _shared_texture(FileAccess.get_file_as_bytes(path), row)
		else:
			push_error("A bundle's texture is missing: %s. Copy it there, or bake with --textures embed." % path)
	return textures


## The texture in each slot of a glTF material, those of its extensions included.
static func list_textures(material: Variant) -> Dictionary[String, int]:
	var textures: Dictionary[String, int] = {}
	var object: Dictionary = material if material is Dictionary else {}
	for key: String in object:
		var child: Dictionary = object[key] if object[key] is Dictionary else {}
		if key.ends_with("Texture") and child.get("index") is float:
			var index: float = child.index
			textures[key] = int(index)
		else:
			textures.merge(list_textures(child))
	return textures


static func _document(tables: RubbleTables, real_textures: Array[Texture2D]) -> Dictionary:
	var pixel := _as_gltf_image(Image.create_empty(1, 1, false, Image.FORMAT_RGBA8))
	var images := []
	var samplers := []
	var textures := []
	var texture_count: int = tables.get_model().textures
	for index in texture_count:
		var texture := tables.get_texture(index)
		var sampler := {wrapS = texture.wrap_s, wrapT = texture.wrap_t}
		if texture.mag_filter:
			sampler.magFilter = texture.mag_filter
		if texture.min_filter:
			sampler.minFilter = texture.min_filter
		samplers.append(sampler)
		images.append(pixel)
		textures.append({source = index, sampler = index})

	var materials := []
	var material_count: int = tables.get_model().materials
	for index in material_count:
		var text: String = tables.get_material(index).gltf
		var json := JSON.new()
		var material: Dictionary = json.data if json.parse(text) == OK and json.data is Dictionary else {}
		materials.append(material)
		var slots := list_textures(material)
		for slot in SPECULAR_GLOSSINESS_SLOTS:
			var texture: int = slots.get(slot, -1)
			if texture >= 0 and texture < texture_count and real_textures[texture]:
				images[texture] = _as_gltf_image(real_textures[texture].get_image())
	return {
		asset = {version = "2.0"},
		scene = 0,
		scenes = [{nodes = [0]}],
		nodes = [{}],
		images = images,
		samplers = samplers,
		textures = textures,
		materials = materials,
	}


static func _as_gltf_image(image: Image) -> Dictionary:
	var text := Marshalls.raw_to_base64(image.save_png_to_buffer())
	return {uri = "data:image/png;base64," + text, mimeType = "image/png"}


static func _shared_texture(bytes: PackedByteArray, row: Dictionary) -> Texture2D:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(bytes)
	var key := hashing.finish().hex_encode()
	var texture: Texture2D = _shared_textures[key].get_ref() if _shared_textures.has(key) else null
	if not texture:
		texture = _decode(bytes, row)
		_shared_textures[key] = weakref(texture)
	return texture


static func _decode(bytes: PackedByteArray, row: Dictionary) -> Texture2D:
	var image := Image.new()
	match row.mime_type:
		"image/jpeg":
			image.load_jpg_from_buffer(bytes)
		"image/ktx2":
			image.load_ktx_from_buffer(bytes)
		"image/vnd-ms.dds":
			image.load_dds_from_buffer(bytes)
		_:
			image.load_png_from_buffer(bytes)
	if image.is_empty():
		push_error("Godot cannot read a bundle's texture \"%s\", of type %s." % [row.name, row.mime_type])
		return null
	if not image.is_compressed():
		image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
