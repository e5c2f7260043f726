"""How glTF files are laid out, and what is said of broken ones."""

import json

import numpy as np
import pytest
from pytest import approx

from gltf_files import TRIANGLE, Gltf
from model_files import UNLIT, UPRIGHT, gltf_square, quadrant_png, textured_gltf, write
from model_pictures import colors, covered, draw, quadrants
from model_reports import info_as_written, refusal
from placed_models import Shown

QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]


def bounds(path):
    summary = info_as_written(path)
    return summary["min"] + summary["max"]


def triangle():
    file = Gltf()
    file.shape(file.primitive(indices=file.rows([0, 1, 2], "u1")))
    return file


def test_every_container_gives_the_same_model(tmp_path):
    file = triangle()
    file.view(bytes(2000))
    write(tmp_path / "my data.bin", file.data)
    for path in [
        file.save(tmp_path),
        write(tmp_path / "a.glb", file.glb()),
        write(tmp_path / "glb.gltf", file.glb()),
        write(tmp_path / "a.vrm", file.glb()),
        write(tmp_path / "b.gltf", "\ufeff" + file.text(uri="my%20data.bin")),
    ]:
        assert bounds(path) == [0, 0, 0, 1, 2, 0]


@pytest.mark.parametrize(
    ("dtype", "normalized", "stored", "meant"),
    [
        ("i1", True, (-128, 127), (-1, 1)),
        ("u1", True, (51, 255), (0.2, 1)),
        ("i2", True, (-32767, 16384), (-1, 16384 / 32767)),
        ("u2", True, (13107, 65535), (0.2, 1)),
        ("i1", False, (-100, 7), (-100, 7)),
        ("u2", False, (3, 40000), (3, 40000)),
        ("f4", False, (-0.25, 1e6), (-0.25, 1e6)),
    ],
)
def test_components_of_each_type_are_read_with_a_stride(tmp_path, dtype, normalized, stored, meant):
    file = Gltf(extensionsRequired=["KHR_mesh_quantization"])
    rows = file.rows([[value] * 3 for value in stored], dtype, gap=8, normalized=normalized)
    file.shape({"attributes": {"POSITION": rows}, "mode": 0})
    assert bounds(file.save(tmp_path)) == approx(np.repeat(meant, 3))


@pytest.mark.parametrize(("stored", "greatest"), [(True, [7, 2, 9]), (False, [7, 0, 9])])
def test_sparse_values_replace_stored_rows_or_zeros(tmp_path, stored, greatest):
    file = Gltf()
    file.shape()
    file.json["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\1\0"), "componentType": 5123},
        "values": {"bufferView": file.view(np.float32([7, -8, 9]).tobytes())},
    }
    if not stored:
        del file.json["accessors"][0]["bufferView"]
    assert bounds(file.save(tmp_path)) == [0, -8, 0, *greatest]


@pytest.mark.parametrize(
    ("mode", "counts"),
    list(enumerate([(7, 0, 0), (0, 3, 0), (0, 7, 0), (0, 6, 0), (0, 0, 2), (0, 0, 5), (0, 0, 5)])),
)
def test_each_mode_joins_seven_vertices_its_own_way(tmp_path, mode, counts):
    file = Gltf()
    file.shape(file.primitive([(i, i * i, 0) for i in range(7)], mode=mode))
    summary = info_as_written(file.save(tmp_path))
    assert (summary["points"], summary["lines"], summary["triangles"]) == counts


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_all_the_triangles_of_a_strip_or_fan_face_one_way(tmp_path, mode, order):
    file = Gltf()
    square = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    file.shape(file.primitive(square, mode=mode, indices=file.rows(order, "u4")))
    assert (covered(draw(file.save(tmp_path))) == covered(draw(gltf_square(tmp_path)))).all()


def test_only_the_default_scene_and_the_vertices_in_use_count(tmp_path):
    file = Gltf(scene=1, scenes=[{"nodes": [0]}, {"nodes": [1]}])
    file.shape(translation=[-5, 0, 0])
    file.shape(file.primitive([(9, 9, 9), *TRIANGLE], indices=file.rows([1, 2, 3], "u2")))
    assert bounds(file.save(tmp_path)) == [0, 0, 0, 1, 2, 0]


@pytest.mark.parametrize(
    ("pose", "lands"),
    [
        ({"translation": [1, 0, 0], "rotation": QUARTER_TURN, "scale": [-2, 3, 1]}, [-2, -2, 1]),
        ({"scale": [1, 0, 1]}, [1, 0, 1]),
        ({"scale": [0, 0, 0]}, [0, 0, 0]),
        ({"matrix": [0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 0, 0, 1, 0, 5, 1]}, [-2, 2, 5]),
        ({"matrix": [0, 0, 0, 0, 0, 0, -2, 0, 0, 0, 0, 0, 0, 0, 0, 1]}, [0, 0, -2]),
        ({"matrix": [0] * 12 + [4, 0, 0, 1]}, [4, 0, 0]),
    ],
)
def test_a_pose_may_mirror_or_flatten(client, tmp_path, pose, lands):
    file = Gltf()
    file.shape(name="Bras/épaule", **pose)
    shown = Shown(client, file.save(tmp_path), tmp_path)
    assert shown.place("Bras_épaule", (1, 1, 1)) == approx(lands, abs=1e-6)


@pytest.mark.parametrize("depth", [1, 0])
def test_instances_are_posed_within_their_node_even_if_flat(client, tmp_path, depth):
    file = Gltf()
    attributes = {
        "TRANSLATION": file.rows([(0, 0, 1), (10, 0, 2)]),
        "ROTATION": file.rows([(0, 0, 0, 127), (0, 0, 90, 90)], "i1", normalized=True),
        "SCALE": file.rows([(1, 1, 1), (3, 1, depth)]),
    }
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    file.shape(extensions=instancing, translation=[0, 0, 5])
    shown = Shown(client, file.save(tmp_path), tmp_path)
    assert [shown.height(0.1, 1.5), shown.height(9.9, 2.5)] == approx([6, 7])
    assert shown.height(10.1, 0.1) is None


def test_material_extensions_give_colour(tmp_path):
    gloss = {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.2, 0, 1, 1]}}
    diffuse = {"extensions": gloss | UNLIT["extensions"]}
    assert colors(draw(gltf_square(tmp_path, diffuse))) == {(124, 0, 255)}
    glowing = {
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
        "emissiveFactor": [0.05, 0, 0.5],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }
    assert colors(draw(gltf_square(tmp_path, glowing))) == {(124, 0, 255)}


# SQUARE with SQUARE_UVS and normals, as draco_encoder packs it.
DRACO_SQUARE = bytes.fromhex(
    "445241434f02020101000000040202020000011fff0111ff0111ff011103ff0000000000010000010009"
    "0300000201030902000102010109030002030101010003030130011003002882980000000000ff070000"
    "0000000000000000000000000000803f0b05010100030301300110030024822600020000000101200000"
    "0000ff03000000000000000000000000803f0a06030101010101400100ff0000007f000000ff02444008"
)


def test_draco_keeps_a_texture_upright(tmp_path):
    path = textured_gltf(tmp_path, quadrant_png())
    file = Gltf(**json.loads(path.read_text()) | {"bufferViews": [], "accessors": []})
    del file.json["buffers"]
    file.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    kinds = {"POSITION": "VEC3", "TEXCOORD_0": "VEC2", "NORMAL": "VEC3"}
    places = {
        name: file.add("accessors", componentType=5126, count=4, type=kind)
        for name, kind in kinds.items()
    }
    packed = {"bufferView": file.view(DRACO_SQUARE), "attributes": places}
    file.json["meshes"][0]["primitives"][0] |= {
        "attributes": places,
        "indices": file.add("accessors", componentType=5123, count=6, type="SCALAR"),
        "extensions": {"KHR_draco_mesh_compression": packed},
    }
    assert quadrants(draw(file.save(tmp_path))) == UPRIGHT


def test_draco_gives_what_the_plain_file_does(corpus):
    packed, plain = (draw(corpus / "gltf" / name) for name in ["BoxDraco/Box.gltf", "Box/Box.glb"])
    assert (abs(packed.astype(int) - plain).max(axis=-1) > 3).sum() < 20
    assert covered(plain).sum() > 2000


@pytest.mark.parametrize(
    ("path", "value", "says"),
    [
        (["asset", "version"], "1.0", "its version of glTF is 1.0"),
        (["extensionsRequired"], ["EXT_meshopt_compression"], "EXT_meshopt_compression is not"),
        (["nodes", 0, "mesh"], 3, "nodes[0].mesh: it names meshes[3], but there are 1"),
        (["nodes", 0, "children"], [0], "nodes[0]: it is its own ancestor"),
        (["nodes", 0, "scale"], [1, 2], "nodes[0].scale: it has 2 items"),
        (["nodes", 0, "rotation"], [0] * 4, "nodes[0].rotation: a quaternion cannot be zero"),
        (["meshes", 0, "primitives", 0, "mode"], 7, "meshes[0].primitives[0].mode: 7 is no mode"),
        (["accessors", 1, "count"], 2, "accessors[0]: index 2 is 2, but must be below 2"),
        (["accessors", 1, "count"], 2**31, "accessors[1]: 2147483648 rows from byte 0 overrun"),
        (["accessors", 1, "type"], "VEC2", "attributes.POSITION: it needs 3 components"),
        (["accessors", 1, "componentType"], "float", "accessors[1].componentType: it must be a"),
        (["bufferViews", 1, "byteOffset"], 8, "bufferViews[1]: 36 bytes from byte 8 overrun"),
        (["buffers", 0, "byteLength"], 99, "buffers[0]: its data is cut short at byte 40 of 99"),
        (["buffers", 0, "uri"], "data:;base64,AA*A", "buffers[0].uri: character 15 is not base64"),
    ],
)
def test_a_fault_is_given_with_its_place(tmp_path, path, value, says):
    owner = document = json.loads(triangle().save(tmp_path).read_text())
    for step in path[:-1]:
        owner = owner[step]
    owner[path[-1]] = value
    assert says in refusal(write(tmp_path / "broken.gltf", json.dumps(document)))


def test_a_file_that_is_cut_short_says_where(tmp_path):
    glb, text = triangle().glb(), json.dumps(triangle().json, indent=1)
    for length in [6, 15, 100, len(glb) - 1]:
        assert f"cut short at byte {length}" in refusal(write(tmp_path / "a.glb", glb[:length]))
    said = refusal(write(tmp_path / "a.gltf", "\n".join(text.splitlines()[:9])))
    assert "line 9" in said
    assert "cut short" in said
