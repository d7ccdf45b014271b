"""Fracture and Bake, from the selection to the result. Until its last step, neither changes the scene."""
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import bpy

from . import chunks, fractures, materials, model, physics, program, settings
from .gltf import Glb
from .program import Json, Progress, Refusal, Work
from .shown import Part, parts_of


class Outcome(NamedTuple):
    summary: str
    warnings: list[str]
    notes: list[str]


def model_file(folder: str) -> Path:
    """It is named as an export would be, since a file's name can say what a model is made of."""
    return Path(folder) / f"{Path(bpy.data.filepath).stem or 'untitled'}.gltf"


def surfaces_of(named: model.Materials) -> list[tuple[str, str]]:
    return [(name, material.rubble_surface.lower()) for name, material in named.items()
            if material and material.rubble_surface != "AUTO"]


def _outcome(summary: str, report: Json, objects: Sequence[bpy.types.Object], parts: Sequence[Part]) -> Outcome:
    warnings, notes = ([f"{row['message']} [{row['code']}]" for row in report[kind]] for kind in ("warnings", "notes"))
    owners = {part.owner for part in parts}
    warnings += [f'"{obj.name}" shows no faces, and was left out' for obj in objects
                 if obj not in owners and obj.type in {"MESH", "CURVE", "CURVES", "FONT", "SURFACE", "POINTCLOUD"}]
    return Outcome(f"{summary}: {report['chunks']:,} chunks, {report['mass']:,.1f} kg", warnings, notes)


def _make_chunks(glb: Glb, parts: Sequence[Part], metres: float) -> Work[list[bpy.types.Object]]:
    """They are in no collection yet, and have neither their names nor their materials."""
    by_name = {part.name: part for part in parts}
    nodes = glb.document["nodes"]
    made: list[bpy.types.Object] = []
    try:
        for node in nodes:
            start = program.BAKE_SHARE[1]
            yield Progress(start + (1 - start) * len(made) / len(nodes), "Making the chunks")
            name = f"Rubble {len(made)}"
            made.append(bpy.data.objects.new(name, bpy.data.meshes.new(name)))
            chunks.fill(made[-1], glb, node, by_name[node["extras"]["part"]], metres)
    except BaseException:
        bpy.data.batch_remove([*made, *(chunk.data for chunk in made)])
        raise
    return made


def _collection_for(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> bpy.types.Collection:
    """That of the selection's earlier fracture, emptied, or else a new one."""
    earlier = fractures.involving(context.scene, context.selected_objects)
    for other in earlier[1:]:
        fractures.remove(context, other)
    if earlier:
        fractures.empty(context, earlier[0])
        return earlier[0]
    leader = context.active_object if context.active_object in objects else objects[0]
    collection = bpy.data.collections.new(f"{leader.name} chunks")
    context.scene.collection.children.link(collection)
    return collection


def select(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> None:
    context.view_layer.update()
    for obj in context.selected_objects:
        obj.select_set(False)
    view = context.space_data
    for obj in set(context.view_layer.objects).intersection(objects):
        if getattr(view, "local_view", None):
            obj.local_view_set(view, True)
        obj.select_set(True)
    context.view_layer.objects.active = next((obj for obj in objects if obj.select_get()), None)


def fracture(context: bpy.types.Context, chosen: settings.HasSettings, has_physics: bool) -> Work[Outcome]:
    objects = fractures.selected_sources(context)
    metres = settings.metres_in_a_unit(context.scene)
    yield Progress(0, "Reading the objects")
    with tempfile.TemporaryDirectory(prefix="rubble-") as folder, parts_of(context, objects) as parts:
        path, bundle = model_file(folder), Path(folder) / "chunks.rubble"
        named = model.write_for_blender(context, parts, path)
        # Chips would make each chunk several shells, which no rigid body can part.
        options = {**settings.options_for(chosen, metres), "chips": 0, "pack": False}
        report = yield from program.bake(path, bundle, options, surfaces_of(named))
        tables = (yield from program.inspect(bundle)) if has_physics else None
        yield from program.run(["export", bundle.name, "--output=chunks.glb"], Path(folder), "Making the chunks",
                               (program.BAKE_SHARE[1],) * 2)
        glb = Glb(Path(folder) / "chunks.glb")
        made = yield from _make_chunks(glb, parts, metres)

    collection = _collection_for(context, objects)
    record = collection.rubble
    record.metres = metres
    for name in settings.NAMES:
        setattr(record.settings, name, getattr(chosen, name))
    looks = materials.for_chunks(glb, named)
    for chunk, node in zip(made, glb.document["nodes"]):
        chunk.name = chunk.data.name = node["name"]
        for primitive in glb.document["meshes"][node["mesh"]]["primitives"]:
            chunk.data.materials.append(looks[primitive["material"]])
        collection.objects.link(chunk)
    # What Rubble skipped, such as a collision stand-in, is left as it is.
    owners = {part.name: part.owner for part in parts}
    sources: dict[bpy.types.Object, int] = {}
    for chunk in made:
        chunk["source"] = sources.setdefault(owners[chunk["part"]], len(sources))
    fractures.hide_sources(collection, list(sources))
    if tables:
        physics.add(context, collection, made, tables)
    record.explode = 0 if tables else record.explode
    select(context, made)
    return _outcome("Fractured", report, objects, parts)


def with_bundle_suffix(filepath: str) -> str:
    """Unity wants a bundle named .bytes."""
    is_whole = not os.path.basename(filepath) or filepath.lower().endswith((".rubble", ".bytes"))
    return filepath if is_whole else filepath + ".rubble"


def bake(context: bpy.types.Context, chosen: settings.HasSettings, filepath: str) -> Work[Outcome]:
    objects = fractures.selected_sources(context)
    bundle = Path(bpy.path.abspath(with_bundle_suffix(filepath))).absolute()
    if not os.path.basename(filepath) or bundle.is_dir():
        raise Refusal("Name the file to write")
    yield Progress(0, "Exporting the objects")
    with tempfile.TemporaryDirectory(prefix="rubble-") as folder, parts_of(context, objects) as parts:
        path = model_file(folder)
        named = model.write_for_game(context, parts, path)
        options = settings.options_for(chosen, settings.metres_in_a_unit(context.scene))
        report = yield from program.bake(path, bundle, options, surfaces_of(named))
    return _outcome(f"Baked {bundle.name}", report, objects, parts)
