"""Builds glTF files."""

import json
import struct

import numpy as np

from model_files import data_uri, write

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 2, 0)]
COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    """Each method adds an item and returns its index."""

    def __init__(self, **members):
        self.json = {"asset": {"version": "2.0"}} | members
        self.data = b""

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **fields):
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **fields)

    def rows(self, values, dtype="f4", gap=0, **fields):
        """An accessor, with `gap` bytes of rubbish before each row."""
        rows = np.array(values, dtype).reshape(len(values), -1)
        stride = {"byteStride": gap + rows[0].nbytes} if gap else {}
        view = self.view(b"".join(b"\xff" * gap + row.tobytes() for row in rows), **stride)
        shape = {
            "componentType": COMPONENTS[dtype],
            "count": len(rows),
            "type": TYPES[rows[0].size],
        }
        return self.add("accessors", bufferView=view, byteOffset=gap, **shape | fields)

    def primitive(self, positions=TRIANGLE, attributes=None, **fields):
        return {"attributes": {"POSITION": self.rows(positions)} | (attributes or {})} | fields

    def shape(self, *primitives, **node):
        """A node with a mesh."""
        mesh = self.add("meshes", primitives=list(primitives) or [self.primitive()])
        return self.add("nodes", mesh=mesh, **node)

    def animate(self, node, path, times, outputs, interpolation="LINEAR", **fields):
        sampler = {"input": self.rows(times), "output": outputs, "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        return self.add("animations", samplers=[sampler], channels=[channel], **fields)

    def text(self, **buffer):
        return json.dumps({"buffers": [{"byteLength": len(self.data)} | buffer]} | self.json)

    def save(self, folder):
        uri = data_uri("application/octet-stream", self.data)
        return write(folder / "model.gltf", self.text(uri=uri))

    def glb(self):
        text = self.text().encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
