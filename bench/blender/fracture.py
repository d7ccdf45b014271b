"""Times Fracture, beside what Blender takes to export the same model and import its chunks.

usage: blender --background --python bench/blender/fracture.py -- MODEL.glb [RUNS]
The extension must be installed. Each run starts from a new scene, and the first is not counted.
"""
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import bpy
from bl_ext.user_default.rubble.program import PROGRAM


def seconds(command: Callable[..., object], **options: object) -> float:
    start = time.perf_counter()
    command(**options)
    bpy.context.view_layer.update()
    return time.perf_counter() - start


def open_model(model: str) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model)


def by_hand(folder: str) -> float:
    """Leaves out the time that Rubble takes in between."""
    whole, broken = f"{folder}/whole.glb", f"{folder}/broken.glb"
    export = seconds(bpy.ops.export_scene.gltf, filepath=whole, use_selection=True, export_apply=True)
    subprocess.run([PROGRAM, "fracture", whole, "-o", broken, "--preset=building", "--chips=0", "--quiet"], check=True)
    return export + seconds(bpy.ops.import_scene.gltf, filepath=broken)


def main(model: str, runs: str = "7") -> None:
    with tempfile.TemporaryDirectory() as folder:
        ways: dict[str, Callable[[], float]] = {
            "Fracture": lambda: seconds(bpy.ops.rubble.fracture),
            "Fracture with Physics": lambda: seconds(bpy.ops.rubble.fracture, physics=True),
            "Blender's export and import": lambda: by_hand(folder),
        }
        times: dict[str, list[float]] = {name: [] for name in ways}
        for _ in range(1 + int(runs)):
            for name, way in ways.items():
                open_model(model)
                times[name].append(way())
    medians = {name: statistics.median(values[1:]) for name, values in times.items()}
    for name, median in medians.items():
        ratio = median / medians["Blender's export and import"]
        print(f"{name:<28} {median:6.3f} s {ratio:5.2f} times")


main(*sys.argv[sys.argv.index("--") + 1:])
