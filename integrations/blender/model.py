"""Writes parts as a glTF model for Rubble to read.

Blender's exporter supplies the materials, and for a game the meshes too. Chunks that come back to Blender must keep
what that exporter changes or drops, such as masks in colour attributes and UVs in UDIM tiles, so for them the meshes
are copied as they are. The nodes are always written here, since the exporter loses shear and unselected parents.
"""
import json
from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np

from . import gltf
from .gltf import Y_UP, Array
from .program import Json, Refusal
from .shown import Names, Part, lineage

MOST_SETS = 8  # Of UVs, and of colours, in a model.
PLAIN_GREY = (0.8, 0.8, 0.8, 1.0)

# By their names in the model. None stands for faces with no material.
Materials = dict[str, bpy.types.Material]


def uv_names(mesh: bpy.types.Mesh) -> list[str]:
    """The one that is rendered comes first, since the textures of cut faces use the first."""
    return [layer.name for layer in sorted(mesh.uv_layers, key=lambda layer: not layer.active_render)][:MOST_SETS]


def colour_names(mesh: bpy.types.Mesh) -> list[str]:
    """These are the sets from 1 on. Set 0 is the tint, from which cut faces take their colour."""
    return [layer.name for layer in mesh.color_attributes][:MOST_SETS - 1]


def read(items: bpy.types.bpy_prop_collection, field: str, width: int, kind: type = np.float32) -> Array:
    values: Array = np.empty(len(items) * width, kind)
    items.foreach_get(field, values)
    return values.reshape(-1, width)


def _export(context: bpy.types.Context, meshes: Sequence[bpy.types.Mesh], folder: Path) -> tuple[Json, list[Json]]:
    """Gives the exporter's document, and each mesh in it."""
    if "io_scene_gltf2" not in context.preferences.addons:
        raise Refusal('Rubble needs the add-on "glTF 2.0 format". Turn it on in the preferences')
    stage = bpy.data.collections.new("Rubble")
    objects = [bpy.data.objects.new("Rubble", mesh) for mesh in meshes]
    try:
        context.scene.collection.children.link(stage)
        for obj in objects:
            stage.objects.link(obj)
        path = folder / "exported" / "model.gltf"
        bpy.ops.export_scene.gltf(
            filepath=str(path), export_format="GLTF_SEPARATE", collection=stage.name, use_active_scene=True,
            export_tangents=True, export_all_vertex_colors=False, export_animations=False, export_skins=False,
            export_morph=False, export_current_frame=True)
        document: Json = json.loads(path.read_bytes())
        indices = {node["name"]: node["mesh"] for node in document.get("nodes", []) if "mesh" in node}
        found = [document["meshes"][indices[obj.name]] if obj.name in indices else {} for obj in objects]
    finally:
        bpy.data.batch_remove([*objects, stage])
    for file in (*document.get("buffers", []), *document.get("images", [])):
        if "uri" in file:
            file["uri"] = "exported/" + file["uri"]
    return document, found


def _add_nodes(document: Json, parts: Sequence[Part], mesh_indices: dict[bpy.types.Mesh, int]) -> None:
    """Parents come too, for their names. One that is no part stays at the place of the node above it."""
    scene: Json = {"children": []}
    document["nodes"] = []
    own_parts = {part.owner: part for part in parts if not part.is_instance}
    placed: dict[bpy.types.Object, tuple[Json, Array]] = {}

    def add(name: str, part: Part | None, above: tuple[Json, Array]) -> tuple[Json, Array]:
        node: Json = {"name": name}
        above[0].setdefault("children", []).append(gltf.append(document, "nodes", node))
        if part is None:
            return node, above[1]
        matrix = Y_UP @ np.array(part.matrix, dtype=float) @ Y_UP.T
        node.update(mesh=mesh_indices[part.mesh], matrix=np.linalg.solve(above[1], matrix).T.ravel().tolist())
        # Nothing can be placed from a node that is flattened, so its children go beside it.
        return (node, matrix) if np.linalg.matrix_rank(matrix[:3, :3]) == 3 else above

    for part in parts:
        above = (scene, np.identity(4))
        for obj in lineage(part.owner):
            if obj not in placed:
                own = own_parts.get(obj)
                placed[obj] = add(own.name if own else obj.name, own, above)
            above = placed[obj]
        if part.is_instance:
            add(part.name, part, above)
    document.update(scene=0, scenes=[{"nodes": scene["children"]}])


def write_for_game(context: bpy.types.Context, parts: Sequence[Part], path: Path) -> Materials:
    meshes = list(dict.fromkeys(part.mesh for part in parts))
    document, document["meshes"] = _export(context, meshes, path.parent)
    _add_nodes(document, parts, {mesh: index for index, mesh in enumerate(meshes)})
    gltf.Writer(document).save(path)
    used = {material["name"] for material in document.get("materials", [])}
    return {material.name: material for mesh in meshes for material in mesh.materials
            if material and material.name in used}


def _swatch(material: bpy.types.Material, like: bpy.types.Mesh) -> bpy.types.Mesh:
    """One triangle, with the layers that the material may name."""
    mesh = bpy.data.meshes.new("Rubble")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [], [(0, 1, 2)])
    mesh.materials.append(material)
    for name in uv_names(like):
        mesh.uv_layers.new(name=name).uv.foreach_set("vector", (0.25, 0.25, 0.75, 0.25, 0.25, 0.75))
    for name in colour_names(like):
        mesh.color_attributes.new(name, "FLOAT_COLOR", "CORNER")
        mesh.color_attributes.render_color_index = 0
    return mesh


def _triangles_by_material(mesh: bpy.types.Mesh) -> dict[bpy.types.Material, Array]:
    corners = read(mesh.loop_triangles, "loops", 3, np.int32)
    materials = list(mesh.materials) or [None]
    first_slots = np.array([materials.index(material) for material in materials])
    slots = first_slots.take(read(mesh.loop_triangles, "material_index", 1, np.int32).ravel(), mode="clip")
    return {materials[slot]: corners[slots == slot] for slot in np.unique(slots)}


def _corner_attributes(mesh: bpy.types.Mesh) -> tuple[dict[str, Array], Array | None]:
    """Gives them with the tint of a material that uses one."""
    vertices = read(mesh.loops, "vertex_index", 1, np.int32).ravel()

    def colours(name: str) -> Array:
        layer = mesh.color_attributes[name]
        values = read(layer.data, "color", 4)
        return values.take(vertices, axis=0) if layer.domain == "POINT" else values

    attributes = {"POSITION": read(mesh.vertices, "co", 3)[vertices] @ Y_UP[:3, :3].T,
                  "NORMAL": read(mesh.corner_normals, "vector", 3) @ Y_UP[:3, :3].T}
    for index, name in enumerate(uv_names(mesh)):
        attributes[f"TEXCOORD_{index}"] = gltf.flip_uvs(read(mesh.uv_layers[name].uv, "vector", 2))
    for index, name in enumerate(colour_names(mesh)):
        attributes[f"COLOR_{index + 1}"] = colours(name)
    layers = mesh.color_attributes
    return attributes, colours(layers[max(layers.render_color_index, 0)].name) if layers else None


def write_for_blender(context: bpy.types.Context, parts: Sequence[Part], path: Path) -> Materials:
    triangles = {mesh: _triangles_by_material(mesh) for mesh in dict.fromkeys(part.mesh for part in parts)}
    users = {material: mesh for mesh, groups in triangles.items() for material in groups}
    swatches = [_swatch(material, mesh) for material, mesh in users.items()]
    try:
        document, exported = _export(context, swatches, path.parent)
    finally:
        bpy.data.batch_remove(swatches)

    names, materials, tinted = Names(), {}, set()
    looks, document["materials"], document["meshes"] = document.get("materials", []), [], []
    for material, swatch in zip(users, exported):
        primitive = swatch.get("primitives", [{}])[0]
        look = dict(looks[primitive["material"]] if "material" in primitive else {})
        look["name"] = names.claim(material.name if material else "Plain")
        shading = look.setdefault("pbrMetallicRoughness", {"metallicFactor": 0})
        if "COLOR_0" in primitive.get("attributes", {}):
            tinted.add(material)
        elif not {"baseColorFactor", "baseColorTexture"} & shading.keys():
            # The exporter cannot tell the colour of a procedural material.
            shading["baseColorFactor"] = tuple(material.diffuse_color) if material else PLAIN_GREY
        document["materials"].append(look)
        materials[look["name"]] = material

    writer = gltf.Writer(document)
    material_indices = {material: index for index, material in enumerate(users)}
    for mesh, groups in triangles.items():
        attributes, tint = _corner_attributes(mesh)
        primitives = []
        for material, corners in groups.items():
            if tint is not None:
                attributes["COLOR_0"] = tint if material in tinted else np.ones_like(tint)
            # With no indices, Rubble joins the corners that are alike.
            arrays = {name: writer.add(values[corners.ravel()]) for name, values in attributes.items()}
            primitives.append({"attributes": arrays, "material": material_indices[material]})
        document["meshes"].append({"primitives": primitives})
    _add_nodes(document, parts, {mesh: index for index, mesh in enumerate(triangles)})
    writer.save(path)
    return materials
