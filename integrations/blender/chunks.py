"""Makes an object of each chunk in Rubble's GLB."""
import bmesh
import bpy
import numpy as np
from mathutils import Vector

from .gltf import Y_UP, Array, Glb, flip_uvs
from .model import colour_names, uv_names
from .program import Json
from .shown import Part

PROPERTIES = ("chunk", "part", "anchored", "bullet", "group", "cluster", "neighbours")


def _corners(glb: Glb, primitives: list[Json], attribute: str, absent: tuple[float, ...]) -> Array:
    """The attribute at each corner of each triangle."""
    runs = []
    for primitive in primitives:
        indices = glb.rows(primitive["indices"]).ravel()
        accessor = primitive["attributes"].get(attribute)
        runs.append(np.tile(absent, (len(indices), 1)) if accessor is None else glb.rows(accessor)[indices])
    return np.concatenate(runs)


def _flat(values: Array) -> Array:
    return values.astype(np.float32).ravel()


def _split_repeats(mesh: bpy.types.Mesh, triangles: Array) -> None:
    """Shells that touch can share a triangle. Blender would delete the repeat, and so open the chunk."""
    firsts = np.unique(np.sort(triangles).astype(np.int32).view("V12").ravel(), return_index=True)[1]
    if len(firsts) < len(triangles):
        editable = bmesh.new()
        editable.from_mesh(mesh)
        editable.faces.ensure_lookup_table()
        bmesh.ops.poke(editable, faces=[editable.faces[index] for index in np.setdiff1d(range(len(triangles)), firsts)])
        editable.to_mesh(mesh)
        editable.free()


def _fill_mesh(mesh: bpy.types.Mesh, glb: Glb, primitives: list[Json], source: bpy.types.Mesh, turn: Array,
               metres: float, shift: Array) -> None:
    # glTF splits a vertex wherever a normal or UV changes. Joined again, the chunk is closed.
    corners = _corners(glb, primitives, "POSITION", (0, 0, 0)) + np.float32(0)  # -0 becomes 0.
    _, firsts, vertices = np.unique(corners.view("V12").ravel(), return_index=True, return_inverse=True)
    triangles = vertices.reshape(-1, 3)
    is_kept = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)  # Blender allows no vertex twice in a face.
    kept = np.repeat(is_kept, 3)

    mesh.vertices.add(len(firsts))
    mesh.attributes["position"].data.foreach_set("vector", _flat(corners[firsts] @ turn.T / metres + shift))
    mesh.loops.add(int(kept.sum()))
    mesh.loops.foreach_set("vertex_index", vertices[kept].astype(np.int32))
    mesh.polygons.add(int(is_kept.sum()))
    mesh.polygons.foreach_set("loop_start", np.arange(0, kept.sum(), 3, dtype=np.int32))
    counts = [len(glb.rows(primitive["indices"])) // 3 for primitive in primitives]
    mesh.polygons.foreach_set("material_index", np.repeat(np.arange(len(counts), dtype=np.int32), counts)[is_kept])
    mesh.update(calc_edges=True)

    normals = _corners(glb, primitives, "NORMAL", (0, 0, 0))[kept] @ turn.T
    mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", _flat(normals))
    for index, name in enumerate(uv_names(source) or ["UVMap"]):
        uvs = flip_uvs(_corners(glb, primitives, f"TEXCOORD_{index}", (0, 0))[kept])
        mesh.uv_layers.new(name=name, do_init=False).uv.foreach_set("vector", _flat(uvs))
    for index, name in enumerate(colour_names(source)):
        colours = _corners(glb, primitives, f"COLOR_{index + 1}", (1, 1, 1, 1))[kept]
        mesh.color_attributes.new(name, "FLOAT_COLOR", "CORNER").data.foreach_set("color", _flat(colours))
    if source.color_attributes:
        mesh.color_attributes.default_color_name = source.color_attributes.default_color_name
        mesh.color_attributes.active_color_name = source.color_attributes.active_color_name
    _split_repeats(mesh, triangles[is_kept])


def from_rubble(point: list[float], metres: float) -> Array:
    place: Array = Y_UP[:3, :3].T @ point / metres
    return place


def fill(chunk: bpy.types.Object, glb: Glb, node: Json, part: Part, metres: float) -> None:
    """Its origin is its centre of mass, and it is turned as its part is. Its mesh has a slot for each primitive."""
    origin, rotation, scale = part.matrix.decompose()
    centre = from_rubble(node.get("translation", [0, 0, 0]), metres)
    chunk.location, chunk.rotation_euler = centre, rotation.to_euler()
    unturn = np.array(chunk.rotation_euler.to_matrix(), dtype=float).T
    rounding = unturn @ (centre - chunk.location)
    mesh = chunk.data
    _fill_mesh(mesh, glb, glb.document["meshes"][node["mesh"]]["primitives"], part.mesh, unturn @ Y_UP[:3, :3].T,
               metres, rounding)

    # Procedural textures then run on from chunk to chunk, as they lay on the source.
    mesh.use_auto_texspace = False
    mesh.texspace_location = part.mesh.texspace_location * scale - Vector(unturn @ (chunk.location - origin))
    mesh.texspace_size = part.mesh.texspace_size * scale
    chunk["mass"], chunk["volume"] = float(node["extras"]["mass"]), float(node["extras"]["volume"])
    for name in PROPERTIES:
        if name in node["extras"]:
            chunk[name] = node["extras"][name]
