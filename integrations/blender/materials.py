"""Gives chunks their source's own materials, and makes those of the cut faces."""
import hashlib
import itertools
from collections.abc import Iterable

import bpy

from .gltf import Glb
from .model import Materials
from .program import Json

LOOK, AS_MADE = "rubble_look", "rubble_as_made"  # Digests of what Rubble asked for, and of the nodes made for it.


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:16]


def _digest_of_nodes(material: bpy.types.Material) -> str:
    def setting(socket: bpy.types.NodeSocket) -> object:
        value = getattr(socket, "default_value", None)
        return socket.is_linked or (tuple(value) if isinstance(value, Iterable) else value)

    nodes = sorted(material.node_tree.nodes, key=lambda node: str(node.name))
    return _digest([(node.bl_idname, getattr(node, "image", None) and node.image.get(LOOK),
                     [setting(socket) for socket in node.inputs]) for node in nodes])


def _is_users(material: bpy.types.Material) -> bool:
    """Whether the user made it, or has changed it since Rubble did."""
    return AS_MADE not in material or material[AS_MADE] != _digest_of_nodes(material)


def _image_file(glb: Glb, texture: Json) -> tuple[str, bytes]:
    image = glb.document["images"][glb.document["textures"][texture["index"]]["source"]]
    return image.get("name", "rubble"), bytes(glb.view(image["bufferView"]))


def _image(name: str, data: bytes, is_colour: bool) -> bpy.types.Image:
    digest = _digest(data)
    for image in bpy.data.images:
        if image.get(LOOK) == digest:
            return image
    image = bpy.data.images.new(name, 1, 1, is_data=not is_colour)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    image[LOOK] = digest
    return image


def _make(name: str, look: Json, files: dict[str, tuple[str, bytes]]) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    tree, shading = material.node_tree, look.get("pbrMetallicRoughness", {})
    inputs = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED").inputs
    colour = material.diffuse_color = inputs["Base Color"].default_value = shading.get("baseColorFactor", (1, 1, 1, 1))
    inputs["Alpha"].default_value = colour[3] if look.get("alphaMode") == "BLEND" else 1
    inputs["Metallic"].default_value = shading.get("metallicFactor", 1)
    inputs["Roughness"].default_value = shading.get("roughnessFactor", 1)
    transmission = look.get("extensions", {}).get("KHR_materials_transmission", {})
    inputs["Transmission Weight"].default_value = transmission.get("transmissionFactor", 0)

    for row, (use, file) in enumerate(files.items()):
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = _image(*file, is_colour=use == "colour")
        if use == "colour":
            between = tree.nodes.new("ShaderNodeVectorMath")
            between.operation = "MULTIPLY"
            between.inputs[1].default_value = colour[:3]
        else:
            between = tree.nodes.new("ShaderNodeNormalMap")
        texture.location, between.location = (-700, 300 - 300 * row), (-400, 300 - 300 * row)
        tree.links.new(texture.outputs["Color"], between.inputs[0 if use == "colour" else "Color"])
        tree.links.new(between.outputs[0], inputs["Base Color" if use == "colour" else "Normal"])
    material[AS_MADE] = _digest_of_nodes(material)
    return material


def _interior(glb: Glb, look: Json) -> bpy.types.Material:
    """A material of its name is used if it is the user's, or already has this look."""
    shading = look.get("pbrMetallicRoughness", {})
    textures = {"colour": shading.get("baseColorTexture"), "normal": look.get("normalTexture")}
    files = {use: _image_file(glb, texture) for use, texture in textures.items() if texture}
    digest = _digest([item for item in shading.items() if item[0].endswith("Factor")], look.get("alphaMode"),
                     look.get("extensions"), files)
    names = (look["name"] if number == 1 else f"{look['name']}_{number}" for number in itertools.count(1))
    while known := bpy.data.materials.get(name := next(names)):
        if known.get(LOOK) == digest or _is_users(known):
            return known
    material = _make(name, look, files)
    material[LOOK] = digest
    return material


def for_chunks(glb: Glb, sources: Materials) -> list[bpy.types.Material]:
    """One for each material of the GLB."""
    def choose(look: Json) -> bpy.types.Material:
        # The back of a thickened sheet looks like its front.
        for name in (look["name"], look["name"].removesuffix("_Back")):
            if name in sources:
                return sources[name]
        return _interior(glb, look)

    return [choose(look) for look in glb.document["materials"]]


def remove_unused(materials: Iterable[bpy.types.Material]) -> None:
    """Of these, those that Rubble made and nobody has changed, with their images."""
    unused = [material for material in materials if material and not material.users and not _is_users(material)]
    images = {node.image for material in unused for node in material.node_tree.nodes if node.type == "TEX_IMAGE"}
    bpy.data.batch_remove(unused)
    bpy.data.batch_remove([image for image in images if not image.users])
