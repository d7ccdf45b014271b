"""What the tests share: an empty scene for each, things to put in it, and measures of what is there."""
import contextlib
import ctypes
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import bmesh
import bpy
import numpy as np

ROOT = Path(__file__).parents[2]


class Stage(unittest.TestCase):
    def setUp(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.scene = bpy.context.scene
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_close(self, actual, expected, tolerance=1e-4):
        np.testing.assert_allclose(np.array(actual), np.array(expected), rtol=0, atol=tolerance)

    def assert_refused(self, words, operator=bpy.ops.rubble.fracture, **options):
        before = state()
        with self.assertRaisesRegex(RuntimeError, words) as caught:
            operator(**options)
        self.assertNotRegex(str(caught.exception), r"Traceback|\.gltf")
        self.assertEqual(state(), before)


def state():
    """All that a command which fails must leave as it was."""
    kinds = (bpy.data.meshes, bpy.data.materials, bpy.data.images, bpy.data.collections, bpy.data.scenes)
    bpy.context.view_layer.update()
    objects = [(obj.name, obj.hide_get(), obj.hide_render, obj.select_get(), obj.matrix_world.copy())
               for obj in bpy.data.objects]
    return objects, [kind.keys() for kind in kinds], bpy.context.active_object and bpy.context.active_object.name


def select(*objects):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0] if objects else None


def box(name="Block", size=(2, 1, 3), material=None, **place):
    bpy.ops.mesh.primitive_cube_add(size=1, **place)
    obj = bpy.context.object
    obj.name = name
    for vertex in obj.data.vertices:
        vertex.co = np.multiply(vertex.co, size)
    if material:
        obj.data.materials.append(bpy.data.materials.get(material) or bpy.data.materials.new(material))
    return obj


def empty(name, **properties):
    obj = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(obj)
    for key, value in properties.items():
        setattr(obj, key, value)
    return obj


def asset(name):
    bpy.ops.import_scene.gltf(filepath=str(ROOT / "test_assets" / f"{name}.glb"))
    return bpy.context.object


def chunks():
    bpy.context.view_layer.update()
    return sorted((obj for obj in bpy.data.objects if "chunk" in obj), key=lambda obj: obj["chunk"])


def fracture(preset="NONE", **options):
    assert bpy.ops.rubble.fracture(preset=preset, **{"chunks": 12, **options}) == {"FINISHED"}
    return chunks()


def points(objects):
    return np.array([obj.matrix_world @ vertex.co for obj in objects for vertex in obj.data.vertices])


def bounds(objects):
    places = points(objects)
    return places.min(axis=0), places.max(axis=0)


@contextlib.contextmanager
def editable(obj):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    yield mesh
    mesh.free()


def volume(objects):
    total = 0
    for obj in objects:
        with editable(obj) as mesh:
            total += mesh.calc_volume(signed=True) * obj.matrix_world.determinant()
    return total


def faces_of(objects, material):
    return [(obj, face) for obj in objects for face in obj.data.polygons
            if obj.data.materials[face.material_index] == material]


def reports(command):
    """What Blender shows the user, which without a window it prints."""
    with tempfile.TemporaryFile() as file:
        sys.stdout.flush()
        kept = os.dup(1)
        os.dup2(file.fileno(), 1)
        try:
            command()
        finally:
            sys.stdout.flush()
            ctypes.CDLL(None).fflush(None)
            os.dup2(kept, 1)
            os.close(kept)
        file.seek(0)
        return file.read().decode()


def rubble(*arguments):
    return subprocess.run([os.environ["RUBBLE"], *arguments], check=True, stdout=subprocess.PIPE).stdout


def inspect(bundle):
    return json.loads(rubble("inspect", bundle))
