"""Takes objects as the viewport shows them: after modifiers, with their instances, and in the world's space."""
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix

from .program import Refusal


class Names:
    """Gives out each name once, numbering repeats as Blender does, which leaves their tags alone."""

    def __init__(self) -> None:
        self.copies: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self.copies:
            self.copies[wanted] += 1
            name = f"{wanted}.{self.copies[wanted]:03}"
        self.copies[name] = 0
        return name


@dataclass
class Part:
    name: str  # No other part has it.
    owner: bpy.types.Object  # The selected object that shows it.
    is_instance: bool
    mesh: bpy.types.Mesh  # A copy, which parts that are alike share.
    matrix: Matrix


def lineage(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """From the top of the scene down to `obj`."""
    objects = [obj]
    while objects[-1].parent:
        objects.append(objects[-1].parent)
    return objects[::-1]


@contextmanager
def _unhidden(objects: Iterable[bpy.types.Object]) -> Iterator[None]:
    hidden = [obj for obj in objects if obj.hide_get()]
    try:
        for obj in hidden:
            obj.hide_set(False)
        yield
    finally:
        for obj in hidden:
            obj.hide_set(True)


def _copy_mesh(evaluated: bpy.types.Object, materials: Sequence[bpy.types.Material]) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new_from_object(evaluated)
    for slot, material in enumerate(materials[:len(mesh.materials)]):
        mesh.materials[slot] = material
    # Generated texture coordinates go by the mesh before its modifiers.
    space = evaluated.original.data if hasattr(evaluated.original.data, "texspace_size") else evaluated.data
    mesh.use_auto_texspace = False
    mesh.texspace_location, mesh.texspace_size = space.texspace_location, space.texspace_size
    return mesh


@contextmanager
def parts_of(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> Iterator[list[Part]]:
    """Their meshes last until the block ends."""
    meshes: dict[tuple[object, ...], bpy.types.Mesh] = {}
    parts = []
    owners = set(objects)
    try:
        with _unhidden(objects):
            for instance in context.evaluated_depsgraph_get().object_instances:
                evaluated = instance.object
                owner = (instance.parent if instance.is_instance else evaluated).original
                # A text, curve or metaball comes again as an instance of a mesh.
                if owner not in owners or evaluated.type != "MESH" or not evaluated.data.polygons:
                    continue
                if not instance.show_self:
                    continue
                if not np.isfinite(instance.matrix_world).all():
                    raise Refusal(f'The transform of "{owner.name}" is not finite')
                materials = [slot.material and slot.material.original for slot in evaluated.material_slots]
                key = (evaluated.data.as_pointer(), *materials)
                if key not in meshes:
                    meshes[key] = _copy_mesh(evaluated, materials)
                parts.append(Part(evaluated.name, owner, instance.is_instance, meshes[key],
                                  instance.matrix_world.copy()))
        if not parts:
            raise Refusal(f'"{objects[0].name}" shows no faces to break' if len(objects) == 1 else
                          "None of the selected objects shows any faces to break")
        # The order of evaluation can change, and the break must not.
        parts.sort(key=lambda part: (part.is_instance, part.owner.name_full, part.name))
        names = Names()
        for part in parts:
            part.name = names.claim(part.name)
        yield parts
    finally:
        bpy.data.batch_remove(list(meshes.values()))
