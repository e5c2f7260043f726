"""DirectX .x: encodings, frames, meshes and materials. A file's (x, y, z) is our (x, z, y)."""

import struct

import numpy as np
import pytest

from model_files import BLUE, GREEN, RED, UPRIGHT, quadrant_png, write
from model_pictures import covered, draw, hue_mask, quadrants
from model_reports import info, prefab_of, refusal
from x_files import (
    SQUARE,
    SQUARE_UVS,
    TRIANGLE,
    animation,
    encoded,
    frame,
    keys,
    material,
    matrix,
    x_file,
)

GUID = "<3d82ab44-62da-11cf-ab39-0020af71e433>"
EVERYTHING = (
    f'template Odd {{ {GUID} DWORD n; }} Odd odd {{ 1; "}}"; Mesh {{ 9; }} }}\n'
    + "AnimTicksPerSecond { 10; }\n"
    + frame(
        "arm",
        f"""Mesh {{ {TRIANGLE} MeshMaterialList {{ 1; 1; 0;; {{ {GUID} }} }}
            SkinWeights {{ "hand"; 1; 2; 1.0; {matrix()} }} }}"""
        + frame("hand", at=(0, 1, 0)),
        at=(5, 6, 7),
    )
    + material("red", (1, 0, 0)).replace("{", "{" + GUID)
    + animation("hand", keys(2, (0, "0.0,0.0,0.0"), (25, "1.0,0.5,0.0")))
)


def bounds(summary):
    return summary["min"], summary["max"]


def one_material(given, mesh=SQUARE + SQUARE_UVS):
    return f"Mesh {{ {mesh} MeshMaterialList {{ 1; 1; 0;; {given} }} }}"


def texture(name):
    return material(inside=f'TextureFilename {{ "{name}"; }}')


def dwords(*floats):
    return ",".join(map(str, struct.unpack(f"<{len(floats)}I", np.float32(floats).tobytes())))


def test_every_encoding_gives_the_same_prefab(tmp_path):
    summary = info(x_file(tmp_path, EVERYTHING))
    assert (summary["triangles"], summary["bones"]) == (1, 1)
    assert bounds(summary) == ([5, 7, 6], [6, 7, 8])
    assert summary["clips"] == [{"name": "move", "duration": 2.5}]

    expected = prefab_of(tmp_path / "model.x")
    for encoding in ["txt ", "bin ", "tzip", "bzip"]:
        for bits, version in [(32, "0303"), (64, "0302")]:
            path = x_file(tmp_path, EVERYTHING, encoding=encoding, bits=bits, version=version)
            assert prefab_of(path) == expected


def test_separators_comments_and_names_may_be_as_exporters_write_them(tmp_path):
    text = """\ufeffxof 0303txt 0032 // a comment with a } in it
        frame 01 Left Arm #2 # another; {
        { FRAMETRANSFORMMATRIX{1 0 0 0,0 1 0 0;0,0,1,0,,5e0,+0,.0,1.}
          Mesh//none
          {3;0;0;0;;1;0;0,0;2;0;,;1;3;0;2;1,
           MeshNormals { 1; -1.#IND00;1.#QNAN0;0;; 1; 3;0,0,0;; }
        };}}\x1a\0"""
    summary = info(write(tmp_path / "a.X", text.replace("\n", "\r\n")))
    assert bounds(summary) == ([5, 0, 0], [6, 0, 2])
    assert "01 Left Arm #2" in str(summary["nodes"])


def test_references_show_a_mesh_or_frame_wherever_they_are_made(tmp_path):
    text = frame("a", "{ pair }", at=(10, 0, 0)) + frame("b", "{pair}", at=(20, 0, 0))
    text += frame("pair", "{ leaf }" + frame("leaf", "{ leaf }", at=(0, 0, 3)))
    text += f"Mesh leaf {{ {TRIANGLE} }}"
    summary = info(x_file(tmp_path, text))
    assert summary["triangles"] == 4
    assert bounds(summary) == ([10, 0, 0], [21, 3, 2])


def test_meshes_may_share_a_frame_or_have_none(tmp_path):
    text = frame("a", f"Mesh {{ {TRIANGLE} }} Mesh {{ {SQUARE} }} Mesh {{ 0;; 0;; }}", at=(0, 0, 4))
    summary = info(x_file(tmp_path, text + f"Mesh {{ {SQUARE} }}"))
    assert summary["triangles"] == 5
    assert bounds(summary) == ([0, 0, 0], [1, 4, 2])


def test_frames_nest_deeper_than_a_stack_would_allow(tmp_path):
    text = "Frame {" * 100_000 + f"Mesh {{ {TRIANGLE} }}" + "}" * 100_000
    assert info(x_file(tmp_path, text))["triangles"] == 1


def test_a_mesh_placed_with_and_without_a_mirror_faces_the_front_both_times(tmp_path):
    def pair(z):
        text = frame("a", "{ m }") + frame("b", "{ m }", z=(0, 0, z), at=(2, 0, 0))
        return draw(x_file(tmp_path, text + f"Mesh m {{ {SQUARE} }}"))

    assert covered(pair(1)).any()
    assert abs(pair(-1).astype(int) - pair(1)).max() <= 1


def test_a_short_list_of_faces_repeats_its_last_material(tmp_path):
    points = ",".join(f"{x}.0;{y}.0;0.0;" for x in range(5) for y in range(2))
    faces = ",".join(f"4;{i},{i + 1},{i + 3},{i + 2};" for i in range(0, 8, 2))

    def strip(places):
        listed = f"{len(places)}; {','.join(places)}; {{red}} {material('', (0, 1, 0))}"
        mesh = f"Mesh {{ 10; {points}; 4; {faces}; MeshMaterialList {{ 2; {listed} }} }}"
        return draw(x_file(tmp_path, mesh + material("red", (1, 0, 0))))

    pixels = strip("01")
    assert 0 < 2 * hue_mask(pixels, RED).sum() < hue_mask(pixels, GREEN).sum()
    assert (pixels == strip("0111")).all()


def test_an_emissive_colour_shines(tmp_path):
    pixels = draw(x_file(tmp_path, one_material(material(color=(0, 0, 0), emissive=(0, 0, 1)))))
    assert set(map(tuple, pixels[covered(pixels)].tolist())) == {(*BLUE, 255)}


def test_vertex_data_give_what_the_plain_templates_give(tmp_path):
    write(tmp_path / "skin.png", quadrant_png())

    def square(extra):
        return draw(x_file(tmp_path, one_material(texture("skin.png"), SQUARE + extra)))

    normals = "MeshNormals { 2; 0.0;0.0;1.0;, 0.0;0.6;-0.8;; 1; 4;1,1,1,1;; }"
    colors = "MeshVertexColors { 4;" + "".join(f"{i};1.0;0.6;0.2;1.0;;" for i in range(4)) + "}"
    expected = square(SQUARE_UVS + normals + colors)
    assert (expected != square(SQUARE_UVS + normals)).any()
    assert (expected != square(SQUARE_UVS + colors)).any()

    uvs = [(0, 1), (1, 1), (1, 0), (0, 0)]
    data = ",".join(f"{dwords(0, 0.6, -0.8)},{0xFFFF9933},{dwords(*uv)}" for uv in uvs)
    assert (square(f"FVFData {{ {0x152}; 24; {data}; }}") == expected).all()
    elements = "3; 2;0;3;0;, 4;0;10;0;, 1;0;5;0;;"
    assert (square(f"DeclData {{ {elements} 24; {data}; }}") == expected).all()


@pytest.mark.parametrize(
    ("on_disk", "named", "code_page"),
    [
        ("maps/skin.png", r"C:\\Work\\MAPS\\Skin.PNG", "ascii"),
        ("tête.png", "tête.png", "cp1252"),
        ("表/肌.png", "表\\肌.png", "cp932"),
        ("кожа.png", "кожа.png", "cp1251"),
    ],
)
def test_textures_are_found_as_windows_named_them(tmp_path, on_disk, named, code_page):
    write(tmp_path / on_disk, quadrant_png())
    text = "xof 0303txt 0032\n" + one_material(texture(named))
    assert quadrants(draw(write(tmp_path / "a.x", text.encode(code_page)))) == UPRIGHT


def test_a_texture_named_only_in_an_effect_is_used(tmp_path):
    write(tmp_path / "skin.png", quadrant_png())
    effect = """EffectInstance { "lit.fx"; EffectParamString { "NormalMap"; "bumps.png"; }
        EffectParamString { "g_txScene"; "skin.png"; } }"""
    assert quadrants(draw(x_file(tmp_path, one_material(material(inside=effect))))) == UPRIGHT


@pytest.mark.parametrize(
    ("inside", "warning"),
    [
        ("MeshMaterialList { 1; 1; 0;; { lost } }", '"lost" names no material'),
        (f'SkinWeights {{ "lost"; 1; 0; 1.0; {matrix()} }}', '"lost" that names no frame'),
        ("MeshTextureCoords { 1; 0.0;0.0;; }", "1 texture coordinates for 3 vertices"),
        ("} CompressedAnimationSet { 0; ", "CompressedAnimationSet is of a kind that is not read"),
    ],
)
def test_what_cannot_be_used_is_left_out_with_a_warning(tmp_path, inside, warning):
    path = x_file(tmp_path, f"Mesh {{ {TRIANGLE} {inside} }}")
    assert info(path, warning=warning)["triangles"] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Mesh m {{ {TRIANGLE.replace(',2,', ',9,')} }}", 'line 2: the Mesh "m" uses number 9'),
        (
            "\n\nMesh { 4000000000; 0.0; }",
            "line 4: the Mesh has too few numbers for its 4000000000",
        ),
        (f"Mesh {{ {TRIANGLE.replace('.', ',')} }}", "line 2: the Mesh"),
        (f"Mesh {{ {TRIANGLE.replace('2.0', '1.#INF00')} }}", "not finite"),
        (f"Mesh {{ {TRIANGLE.replace('2.0', '2.O')} }}", '"2.O" is neither a number'),
        (f"stray\nMesh {{ {TRIANGLE} }}", '"stray" is neither a number'),
        ("Frame a { {b} } Frame b { {a} }", 'the Frame "a" is within itself'),
        ("".join(f"Frame f{i} {{ {{f{i + 1}}} {{f{i + 1}}} }}" for i in range(40)), "more than"),
        (frame("a") + animation("a", keys(7)), "uses number 7 of the key types"),
    ],
    ids=range(9),
)
def test_a_fault_is_told_with_its_place_and_cause(tmp_path, text, cause):
    assert cause in refusal(x_file(tmp_path, text))


@pytest.mark.parametrize("encoding", ["txt ", "bin ", "tzip", "bzip"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, encoding):
    whole = encoded(frame("all", EVERYTHING), encoding)
    for size in [9, *range(22, len(whole) - 2, len(whole) // 5), len(whole) - 2]:
        assert "cut short" in refusal(write(tmp_path / "cut.x", whole[:size]))
