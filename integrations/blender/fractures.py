"""A fracture is a collection of chunks, with a record of the objects that they stand in for."""
from collections.abc import Iterable, Sequence
from typing import Any

import bpy
from bpy.props import BoolProperty, BoolVectorProperty, CollectionProperty, FloatProperty, PointerProperty
from mathutils import Vector

from . import materials, physics
from .program import Refusal
from .settings import Settings

COLLISION_COLLECTIONS = 20


def chunks_of(fracture: bpy.types.Collection) -> list[bpy.types.Object]:
    return [obj for obj in fracture.objects if "chunk" in obj]


def sources_of(fracture: bpy.types.Collection) -> list[bpy.types.Object]:
    return [source.object for source in fracture.rubble.sources if source.object]


def source_of(fracture: bpy.types.Collection, chunk: bpy.types.Object) -> bpy.types.Object:
    """None if it has been deleted."""
    sources, index = fracture.rubble.sources, chunk.get("source", 0)
    return sources[index].object if index < len(sources) else None


def _explode(record: "Record", _context: bpy.types.Context) -> None:
    chunks = chunks_of(record.id_data)
    middle = sum((chunk.location for chunk in chunks), Vector()) / max(len(chunks), 1)
    for chunk in chunks:
        chunk.delta_location = (chunk.location - middle) * record.explode


def _set_strength(record: "Record", context: bpy.types.Context) -> None:
    physics.set_thresholds(record.id_data, context.scene)


OBJECT: Any = PointerProperty(type=bpy.types.Object)
FLAG: Any = BoolProperty()
LAYERS: Any = BoolVectorProperty(size=COLLISION_COLLECTIONS)


class Source(bpy.types.PropertyGroup):
    """An object that was broken, and what hiding it changed."""
    object: OBJECT
    hide_render: FLAG
    collision_collections: LAYERS


SOURCES: Any = CollectionProperty(type=Source)
SETTINGS: Any = PointerProperty(type=Settings)
BONDS: Any = PointerProperty(type=bpy.types.Collection)
NUMBER: Any = FloatProperty()
EXPLODE: Any = FloatProperty(name="Explode", description="Draw the chunks apart, to see the break", min=0, soft_max=1,
                             subtype="FACTOR", options=set(), update=_explode)
STRENGTH: Any = FloatProperty(name="Strength", description="Multiplies what it takes to break a bond", default=1,
                              min=0, soft_min=0.1, soft_max=10, options=set(), update=_set_strength)


class Record(bpy.types.PropertyGroup):
    sources: SOURCES
    settings: SETTINGS
    bonds: BONDS
    metres: NUMBER  # In a unit, when it was made.
    impulse: NUMBER  # The threshold that its bonds now have for each newton that they bear.
    explode: EXPLODE
    strength: STRENGTH


def involving(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> list[bpy.types.Collection]:
    """The fractures of which any of `objects` is a chunk or a source."""
    wanted = set(objects)
    return [collection for collection in scene.collection.children_recursive if collection.rubble.sources
            and not (wanted.isdisjoint(sources_of(collection)) and wanted.isdisjoint(chunks_of(collection)))]


def require_sources(context: bpy.types.Context, fracture: bpy.types.Collection) -> list[bpy.types.Object]:
    """Without one of them, the chunks are all that is left of it."""
    sources = [source for source in sources_of(fracture) if source.name in context.view_layer.objects]
    if len(sources) < len(fracture.rubble.sources):
        raise Refusal(f'An object that "{fracture.name}" was made from is no longer in this view layer')
    return sources


def selected_sources(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The selected objects, with a chunk standing for all that its fracture was made from."""
    objects = set(context.selected_objects)
    if not objects:
        raise Refusal("Select the objects to break")
    for fracture in involving(context.scene, objects):
        if not objects.isdisjoint(chunks := chunks_of(fracture)):
            objects = objects.difference(chunks).union(require_sources(context, fracture))
    return sorted(objects, key=lambda obj: str(obj.name_full))


def hide_sources(fracture: bpy.types.Collection, objects: Sequence[bpy.types.Object]) -> None:
    for obj in objects:
        source = fracture.rubble.sources.add()
        source.object, source.hide_render = obj, obj.hide_render
        obj.hide_set(True)
        obj.hide_render = True
        if obj.rigid_body:  # A hidden body would still collide.
            source.collision_collections = obj.rigid_body.collision_collections
            obj.rigid_body.collision_collections = [False] * COLLISION_COLLECTIONS


def empty(context: bpy.types.Context, fracture: bpy.types.Collection) -> None:
    """Removes its chunks and bonds, and shows its sources again. What the user put in the collection stays."""
    record = fracture.rubble
    for source in record.sources:
        if obj := source.object:
            obj.hide_render = source.hide_render
            if obj.name in context.view_layer.objects:
                obj.hide_set(False)
            if obj.rigid_body and any(source.collision_collections):
                obj.rigid_body.collision_collections = source.collision_collections
    record.sources.clear()

    chunks = chunks_of(fracture)
    meshes = {chunk.data for chunk in chunks if chunk.type == "MESH"}
    used = {material for mesh in meshes for material in mesh.materials}
    bpy.data.batch_remove(chunks + physics.bonds_of(fracture))
    bpy.data.batch_remove([mesh for mesh in meshes if not mesh.users])
    materials.remove_unused(used)
    if record.bonds and not record.bonds.objects and not record.bonds.children:
        bpy.data.collections.remove(record.bonds)


def remove(context: bpy.types.Context, fracture: bpy.types.Collection) -> None:
    empty(context, fracture)
    if not fracture.objects and not fracture.children:
        bpy.data.collections.remove(fracture)
