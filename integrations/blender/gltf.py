"""As much of glTF as carries arrays to Rubble and back."""
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .program import Json

Array = NDArray[Any]

# From Blender's axes to glTF's. Its transpose goes back.
Y_UP: Array = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], dtype=float)

FLOAT, INDEX = 5126, 5125
COMPONENTS = {5121: "u1", 5123: "<u2", INDEX: "<u4", FLOAT: "<f4"}
SHAPES = ["SCALAR", "VEC2", "VEC3", "VEC4"]


def flip_uvs(uvs: Array) -> Array:
    """V points up in Blender and down in glTF."""
    flipped: Array = uvs * (1, -1) + (0, 1)
    return flipped


def append(document: Json, table: str, row: Json) -> int:
    document.setdefault(table, []).append(row)
    return len(document[table]) - 1


class Writer:
    """Adds arrays to a document, in a buffer of their own."""

    def __init__(self, document: Json) -> None:
        self.document = document
        self.data = bytearray()

    def add(self, rows: Array, component: int = FLOAT) -> int:
        data = rows.astype(COMPONENTS[component]).tobytes()
        view = {"buffer": len(self.document.get("buffers", [])), "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data
        return append(self.document, "accessors", {
            "bufferView": append(self.document, "bufferViews", view), "componentType": component, "count": len(rows),
            "type": SHAPES[rows[0].size - 1]})

    def save(self, path: Path) -> None:
        if self.data:
            (path.parent / "arrays.bin").write_bytes(self.data)
            append(self.document, "buffers", {"uri": "arrays.bin", "byteLength": len(self.data)})
        path.write_text(json.dumps({**self.document, "asset": {"version": "2.0"}}), encoding="utf-8")


class Glb:
    """A file that Rubble wrote. It has one buffer, and no sparse, interleaved or normalized accessor."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        end_of_json = 20 + struct.unpack_from("<I", data, 12)[0]
        self.document: Json = json.loads(data[20:end_of_json])
        self.buffer = memoryview(data)[end_of_json + 8:]

    def view(self, index: int) -> memoryview:
        view = self.document["bufferViews"][index]
        return self.buffer[view.get("byteOffset", 0):][:view["byteLength"]]

    def rows(self, index: int) -> Array:
        accessor = self.document["accessors"][index]
        width = SHAPES.index(accessor["type"]) + 1
        return np.frombuffer(self.view(accessor["bufferView"]), COMPONENTS[accessor["componentType"]],
                             accessor["count"] * width, accessor.get("byteOffset", 0)).reshape(-1, width)
