"""Edits the tags in an object's name, and asks Rubble what it reads from names."""
import functools
import math
import re
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.props import BoolProperty, IntProperty

from . import gltf, jobs, program
from .program import Json, Refusal
from .shown import lineage

MOST_NAME_BYTES = 255
TAGS = {"B": r"_B()(?=[_.\- ]|\Z)", "M": r"_M([0-9]+)(?=[_.\- ]|\Z)", "G": r"_G([0-9]+)(?=[_.\- ]|\Z)"}
PIXEL = ("data:image/png;base64,"
         "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==")
TETRAHEDRON = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)])[[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]]


def _number(tags: "Tags", letter: str, absent: int) -> int:
    found = re.search(TAGS[letter], tags.id_data.name)
    return min(int(found[1]), 999) if found else absent


def _set_tag(tags: "Tags", letter: str, digits: str | None) -> None:
    """A tag keeps its place in the name. A new one goes last, but before the number of a copy."""
    name, tag = tags.id_data.name, "" if digits is None else f"_{letter}{digits}"
    place = re.search(TAGS[letter], name) or re.search(r"(\.[0-9]+)?\Z", name)
    assert place
    name = name[:place.start()] + tag + re.sub(TAGS[letter], "", name[place.start():])
    if name and len(name.encode()) <= MOST_NAME_BYTES:  # Blender would cut a longer one, and its tags with it.
        tags.id_data.name = name


BULLET: Any = BoolProperty(
    name="Bullets Break It", description="The tag _B. Without it, only blasts and hard impacts do", options=set(),
    get=lambda tags: bool(re.search(TAGS["B"], tags.id_data.name)),
    set=lambda tags, value: _set_tag(tags, "B", "" if value else None))
MASS: Any = IntProperty(
    name="Mass", description="The tag _M: each chunk's mass in kilograms. 0 is no tag", min=0, max=999, options=set(),
    get=lambda tags: _number(tags, "M", 0),
    set=lambda tags, value: _set_tag(tags, "M", f"{value:03}" if value else None))
GROUP: Any = IntProperty(
    name="Group", description="The tag _G: in a game, a group's chunks break off together. -1 is no tag", default=-1,
    min=-1, max=99, options=set(), get=lambda tags: _number(tags, "G", -1),
    set=lambda tags, value: _set_tag(tags, "G", f"{value:02}" if value >= 0 else None))


class Tags(bpy.types.PropertyGroup):
    """These store nothing but the name."""
    bullet: BULLET
    mass: MASS
    group: GROUP


class Reading(NamedTuple):
    tags: Json  # As `rubble inspect` prints them, with those of the parents.
    surfaces: dict[str, str]  # By the name of the material.
    faults: list[str]


class Paint(NamedTuple):
    """The names by which a material is known."""
    name: str
    surface: str
    images: tuple[tuple[str, str], ...]  # The use of each, and its name.


def _paint(material: bpy.types.Material) -> Paint:
    def image_behind(socket: bpy.types.NodeSocket) -> bpy.types.Image:
        for link in socket.links:
            node = link.from_node
            return node.image if node.type == "TEX_IMAGE" else next(filter(None, map(image_behind, node.inputs)), None)
        return None

    images = []
    for node in material.node_tree.nodes if material.node_tree else ():
        for use in ("Base Color", "Normal") if node.type == "BSDF_PRINCIPLED" else ():
            if image := image_behind(node.inputs[use]):
                images.append((use, bpy.path.basename(image.filepath) or image.name))
    return Paint(material.name, material.rubble_surface, tuple(images))


def _write_stand_in(path: Path, names: tuple[str, ...], twins: tuple[str, ...], paints: tuple[Paint, ...]) -> None:
    """A model with these names, and a tetrahedron for each material, of which the first is the largest."""
    document: Json = {"scenes": [{"nodes": [0, *range(len(names), len(names) + len(twins))]}]}
    document["nodes"] = [{"name": name, "children": [index + 1]} for index, name in enumerate(names[:-1])]
    document["nodes"] += [{"name": name, "mesh": 0} for name in (names[-1], *twins)]
    writer = gltf.Writer(document)
    primitives: list[Json] = []
    for index in range(max(len(paints), 1)):
        corners = TETRAHEDRON * (1 if index else 2) + (2 * index, 0, 0)
        primitives.append({"attributes": {"POSITION": writer.add(corners), "TEXCOORD_0": writer.add(corners[:, :2])}})
    for primitive, paint in zip(primitives, paints):
        look: Json = {"name": paint.name, "pbrMetallicRoughness": {}}
        for use, name in paint.images:
            image = gltf.append(document, "images", {"name": name, "uri": PIXEL})
            texture = {"index": gltf.append(document, "textures", {"source": image})}
            if use == "Normal":
                look["normalTexture"] = texture
            else:
                look["pbrMetallicRoughness"]["baseColorTexture"] = texture
        primitive["material"] = gltf.append(document, "materials", look)
    document["meshes"] = [{"primitives": primitives}]
    writer.save(path)


@functools.lru_cache(maxsize=256)
def _ask(file: str, names: tuple[str, ...], twins: tuple[str, ...], paints: tuple[Paint, ...]) -> Reading:
    with tempfile.TemporaryDirectory(prefix="rubble-") as folder:
        path, bundle = Path(folder) / file, Path(folder) / "names.rubble"
        _write_stand_in(path, names, twins, paints)
        surfaces = [(paint.name, paint.surface.lower()) for paint in paints if paint.surface != "AUTO"]
        options = {"keep_parts": True, "mass_mode": "density", "pack": False}
        try:
            report = program.finish(program.bake(path, bundle, options, surfaces))
            tables = program.finish(program.inspect(bundle))
        except Refusal as error:
            return Reading({}, {}, [str(error)])
    faults = [row["message"] for row in report["warnings"] + report["notes"]
              if row["code"] in ("tag-lookalike", "variant-name") or row["code"].startswith("skipped-")]
    part = next((row for row in tables["parts"] if row["name"] == names[-1]), None)
    if not part:
        return Reading({}, {}, faults)
    if not math.isclose(part["mass"], part["tags"]["mass"], rel_tol=1e-4):
        part["tags"]["mass"] = None  # It went by density, so that was only the default.
    rows = [tables["materials"][run["material"]] for run in part["ranges"]]
    return Reading(part["tags"], {row["name"]: tables["surfaces"][row["surface"]]["name"] for row in rows}, faults)


@functools.lru_cache(maxsize=16)
def _main_slot(mesh: bpy.types.Mesh, *_state: object) -> int:
    """The slot that has the most area. `_state` is what makes it worth another look."""
    areas, slots = np.empty(len(mesh.polygons), np.float32), np.empty(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("area", areas)
    mesh.polygons.foreach_get("material_index", slots)
    return int(np.bincount(slots, areas, minlength=1).argmax())


def read(obj: bpy.types.Object, others: list[bpy.types.Object]) -> Reading:
    """What Rubble makes of the names of `obj`, its parents and its materials, when it is broken with `others`."""
    materials = [slot.material for slot in obj.material_slots]
    if obj.type == "MESH" and len(materials) > 1:
        main = _main_slot(obj.data, obj.data.session_uid, obj.mode, len(obj.data.polygons), len(materials))
        materials.insert(0, materials[min(main, len(materials) - 1)])
    paints = tuple(_paint(material) for material in dict.fromkeys(materials) if material)
    # Beside a wall_A, the _B of wall_B is no tag.
    stem, mark, _ = obj.name.partition("_B")
    twins = tuple(other.name for other in others if mark and other != obj and other.name.startswith(stem + "_A"))
    return _ask(jobs.model_file("").name, tuple(above.name for above in lineage(obj)), twins, paints)
