"""Small model files that mean the same in several formats, and the corpus of real ones."""

import base64
import csv
import io
import json
import os
import struct
from pathlib import Path

import numpy as np
from PIL import Image

from harness import f32

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
UPRIGHT = {"top left": RED, "top right": GREEN, "bottom left": BLUE, "bottom right": YELLOW}

# Counter-clockwise from the bottom left, facing +Z, in a file with Y up.
SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
SQUARE_UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]
SQUARE_TRIANGLES = [0, 1, 2, 0, 2, 3]
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}


def corpus_rows():
    """Those of the corpus's expected.tsv; none if there is no corpus."""
    table = Path(os.environ.get("RENDERWIRE_CORPUS", "")) / "expected.tsv"
    lines = table.read_text().splitlines() if table.is_file() else []
    return list(csv.DictReader(lines, delimiter="\t"))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def quadrant_png(side=32):
    image = Image.fromarray(np.array([[RED, GREEN], [BLUE, YELLOW]], np.uint8))
    image.resize((side, side), Image.NEAREST).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def data_uri(kind, data):
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def gltf_square(folder, material=None, *, order=SQUARE_TRIANGLES, vertex_color=None, **document):
    columns = {"POSITION": SQUARE, "TEXCOORD_0": SQUARE_UVS}
    if vertex_color:
        columns["COLOR_0"] = [vertex_color] * 4
    blocks = [f32([values[i] for i in order]) for values in columns.values()]
    primitive = {"attributes": {name: i for i, name in enumerate(columns)}}
    if material is not None:
        primitive["material"] = 0
        document["materials"] = [material]
    base = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit", "KHR_texture_transform"],
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "buffers": [
            {"byteLength": len(block), "uri": data_uri("application/octet-stream", block)}
            for block in blocks
        ],
        "bufferViews": [{"buffer": i, "byteLength": len(block)} for i, block in enumerate(blocks)],
        "accessors": [
            {"bufferView": i, "componentType": 5126, "count": 6, "type": f"VEC{len(values[0])}"}
            for i, values in enumerate(columns.values())
        ],
    }
    return write(folder / "square.gltf", json.dumps(base | document))


def textured_gltf(folder, png, **sampler):
    return gltf_square(
        folder,
        UNLIT | {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
        textures=[{"source": 0, "sampler": 0}],
        samplers=[sampler],
        images=[{"uri": data_uri("image/png", png)}],
    )


def obj_square(folder, material):
    """Two triangles, each with its own copy of the material. OBJ's v runs upwards."""
    write(folder / "square.mtl", f"newmtl a\n{material}\nnewmtl b\n{material}\n")
    lines = [
        "mtllib square.mtl",
        *(f"v {x} {y} {z}" for x, y, z in SQUARE),
        *(f"vt {u} {1 - v}" for u, v in SQUARE_UVS),
        "usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/1 3/3 4/4\n",
    ]
    return write(folder / "square.obj", "\n".join(lines))


def obj_mesh(path, vertices, faces):
    lines = [f"v {x} {y} {z}" for x, y, z in vertices]
    lines += ["f " + " ".join(str(index + 1) for index in face) for face in faces]
    return write(path, "\n".join(lines) + "\n")


def ply_mesh(path, vertices, faces):
    header = f"""ply
format ascii 1.0
element vertex {len(vertices)}
property float x
property float y
property float z
element face {len(faces)}
property list uchar int vertex_indices
end_header
"""
    rows = [*vertices, *([len(face), *face] for face in faces)]
    return write(path, header + "".join(" ".join(map(str, row)) + "\n" for row in rows))


def stl_mesh(path, vertices, faces):
    """With normals of zero, as many programs write them."""
    facets = [f32([(0, 0, 0), *(vertices[i] for i in face)]) + bytes(2) for face in faces]
    return write(path, bytes(80) + struct.pack("<I", len(faces)) + b"".join(facets))


def collada_mesh(path, vertices, faces):
    """It declares Z up."""
    return write(
        path,
        f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="{3 * len(vertices)}">
{" ".join(map(str, np.ravel(vertices)))}</float_array>
<technique_common><accessor source="#a" count="{len(vertices)}" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="{len(faces)}"><input semantic="VERTEX" source="#v" offset="0"/>
<p>{" ".join(map(str, np.ravel(faces)))}</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>""",
    )


def x_mesh(path, vertices, faces, extra="", z_scale=1):
    """The faces are given counter-clockwise, and written clockwise, as Direct3D has them."""
    points = ",".join(f"{x:f};{y:f};{z:f};" for x, y, z in vertices)
    polygons = ",".join(f"{len(face)};{','.join(map(str, face[::-1]))};" for face in faces)
    mesh = f"{len(vertices)};{points};\n{len(faces)};{polygons};\n{extra}"
    matrix = ",".join(f"{value:f}" for value in np.diag([1, 1, z_scale, 1]).ravel())
    frame = f"FrameTransformMatrix {{ {matrix};; }}\nMesh {{\n{mesh}}}\n"
    return write(path, f"xof 0303txt 0032\nFrame root {{\n{frame}}}\n")
