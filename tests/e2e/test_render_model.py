"""`renderwire render`: model files to PNG.

The camera looks from +X, -Y and above. So of a plane that faces -Y, +X is to the right and +Z up.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from finished_runs import one_line_complaint_of
from harness import run_renderwire
from model_files import (
    GREEN,
    RED,
    SQUARE,
    SQUARE_TRIANGLES,
    UNLIT,
    UPRIGHT,
    YELLOW,
    collada_mesh,
    gltf_square,
    obj_mesh,
    obj_square,
    ply_mesh,
    quadrant_png,
    stl_mesh,
    textured_gltf,
    write,
    x_mesh,
)
from model_pictures import colors, covered, draw, extent, hue_mask, quadrants


def complaint(*arguments, status=1):
    """The one line with which the command fails."""
    line = one_line_complaint_of("render", *arguments, status=status)
    assert line.startswith("renderwire: ")
    return line


# ---- Geometry ----

# It looks different under every turn and mirroring. These are its corners in our own axes.
WEDGE = [(0, 0, 0), (3, 0, 0), (0, 1, 0), (0.5, 0.2, 5)]
WEDGE_FACES = [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)]


@pytest.mark.parametrize(
    ("writer", "name", "options", "in_file"),
    [
        (obj_mesh, "a.obj", [], lambda x, y, z: (x, z, -y)),
        (x_mesh, "a.x", [], lambda x, y, z: (x, z, y)),
        (ply_mesh, "a.ply", [], lambda x, y, z: (x, y, z)),
        (collada_mesh, "a.dae", [], lambda x, y, z: (x, y, z)),
        (obj_mesh, "a.obj", ["--up", "z"], lambda x, y, z: (x, y, z)),
        (x_mesh, "a.x", ["--up", "z"], lambda x, y, z: (x, -y, z)),
        (ply_mesh, "a.ply", ["--up", "y"], lambda x, y, z: (x, z, -y)),
        (collada_mesh, "a.dae", ["--up", "y"], lambda x, y, z: (x, z, -y)),
    ],
)
def test_each_format_is_turned_to_right_handed_z_up(tmp_path, writer, name, options, in_file):
    expected = draw(stl_mesh(tmp_path / "wedge.stl", WEDGE, WEDGE_FACES))
    width, height = extent(expected)
    assert height > 1.5 * width

    pixels = draw(writer(tmp_path / name, [in_file(*v) for v in WEDGE], WEDGE_FACES), *options)
    assert (abs(pixels.astype(int) - expected) > 2).any(axis=-1).sum() <= 5


def test_direct3d_faces_wind_as_placed_under_a_mirroring_frame(tmp_path):
    plain = x_mesh(tmp_path / "a.x", [(x, z, y) for x, y, z in WEDGE], WEDGE_FACES)
    mirrored = x_mesh(tmp_path / "b.x", [(x, z, -y) for x, y, z in WEDGE], WEDGE_FACES, z_scale=-1)
    assert abs(draw(mirrored).astype(int) - draw(plain)).max() <= 1


def test_a_picture_of_nothing_but_back_faces_comes_with_a_warning(tmp_path):
    square, warnings = gltf_square(tmp_path), []
    assert covered(draw(square, "--view", "front")).any()
    assert not covered(draw(square, "--view", "back", warnings=warnings)).any()
    (warning,) = warnings
    assert "blank" in warning and "--view" in warning


def test_a_camera_may_be_placed(tmp_path):
    corners = [(-1, 0, 4), (1, 0, 4), (1, 0, 6), (-1, 0, 6)]
    square = stl_mesh(tmp_path / "square.stl", corners, [(0, 1, 2), (0, 2, 3)])
    lens = ["--fov", "90", "--size", "80x80", "--samples", "1", "--position", "0,-4,5"]
    expected = np.zeros((80, 80), bool)
    expected[30:50, 30:50] = True  # 2 m at 4 m, where the picture spans 8
    assert (covered(draw(square, *lens)) == expected).all()
    assert covered(draw(square, *lens, "--target=-2,0,5")).nonzero()[1].min() > 40

    output = ["-o", tmp_path / "a.png"]
    assert "only one of" in complaint(square, *output, *lens, "--view", "top", status=2)
    assert "needs --position" in complaint(square, *output, "--target", "0,0,0", status=2)


def test_node_transforms_apply_down_the_hierarchy(tmp_path):
    half = 0.5**0.5
    nodes = [
        {"name": "a/b", "rotation": [0, 0, half, half], "children": [1, 2]},
        {"name": "twin", "mesh": 0},
        {"name": "twin", "mesh": 0, "translation": [2, 0, 0], "scale": [3, 1, 1]},
    ]
    pixels = draw(gltf_square(tmp_path, nodes=nodes))

    # A quarter turn takes (x, y) to (-y, x).
    corners = [(-y, x, 0) for x, y, _ in SQUARE] + [(-y, 2 + 3 * x, 0) for x, y, _ in SQUARE]
    expected = draw(obj_mesh(tmp_path / "flat.obj", corners, [(0, 1, 2, 3), (4, 5, 6, 7)]))
    assert (covered(pixels) != covered(expected)).sum() <= 5


def test_a_mesh_may_mix_polygons_and_lines(tmp_path):
    corners = [*SQUARE, (2, 0, 0), (2, 1, 0)]
    seen = covered(draw(obj_mesh(tmp_path / "a.obj", corners, [(0, 1, 2, 3), (4, 5)])))
    heights = seen.sum(axis=0)
    filled = np.nonzero(heights)[0]
    assert np.diff(filled).max() > 10, "a gap lies between the square and the line"
    assert heights[filled[:15]].mean() > 10


# ---- Textures ----


def test_an_embedded_texture_is_upright(tmp_path):
    assert quadrants(draw(textured_gltf(tmp_path, quadrant_png()))) == UPRIGHT


def test_a_direct3d_texture_is_upright(tmp_path):
    write(tmp_path / "skin.png", quadrant_png())
    extra = """MeshTextureCoords { 4; 0.0;1.0;, 1.0;1.0;, 1.0;0.0;, 0.0;0.0;; }
        MeshMaterialList { 1; 1; 0;;
            Material { 1.0;1.0;1.0;1.0;; 0.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;;
                TextureFilename { "skin.png"; } } }"""
    assert quadrants(draw(x_mesh(tmp_path / "a.x", SQUARE, [(0, 1, 2, 3)], extra))) == UPRIGHT


@pytest.mark.parametrize(
    ("named", "stored"),
    [
        ("skin.png", "skin.png"),
        (r".\maps\skin.png", "maps/skin.png"),
        ("MAPS/Skin.PNG", "Maps/skin.png"),
        ("../maps/skin.png", "../maps/skin.png"),
        (r"C:\work\maps\skin.png", "maps/skin.png"),
        ("/no/such/folder/skin.png", "skin.png"),
        ("my%20skin.png", "my skin.png"),
    ],
)
def test_a_texture_is_found_however_its_path_was_written(tmp_path, named, stored):
    model = obj_square(tmp_path / "model", f"Kd 1 1 1\nmap_Kd {named}")
    write(model.parent / stored, quadrant_png())
    assert quadrants(draw(model)) == UPRIGHT


def test_a_black_diffuse_colour_does_not_hide_a_texture(tmp_path):
    write(tmp_path / "skin.png", quadrant_png())
    assert quadrants(draw(obj_square(tmp_path, "Kd 0 0 0\nmap_Kd skin.png"))) == UPRIGHT


def test_nearest_filtering_blends_no_texels(tmp_path):
    assert colors(draw(textured_gltf(tmp_path, quadrant_png(2), magFilter=9728))) == {
        *UPRIGHT.values()
    }


@pytest.mark.parametrize(("content", "says"), [(None, "is missing"), ("text", "cannot be read")])
def test_an_unusable_texture_is_left_out_with_one_warning(tmp_path, content, says):
    if content:
        write(tmp_path / "skin.png", content)
    warnings = []
    pixels = draw(obj_square(tmp_path, "Kd 0 1 0\nillum 0\nmap_Kd skin.png"), warnings=warnings)
    assert colors(pixels) == {GREEN}
    assert len(warnings) == 1
    assert f'"skin.png" {says}' in warnings[0]


# ---- Materials and normals ----


def test_linear_gltf_colours_become_srgb(tmp_path):
    linear, srgb = [0.2, 0.002, 1], (124, 7, 255)
    material = UNLIT | {"pbrMetallicRoughness": {"baseColorFactor": [*linear, 1]}}
    assert colors(draw(gltf_square(tmp_path, material))) == {srgb}
    assert colors(draw(gltf_square(tmp_path, UNLIT, vertex_color=linear))) == {srgb}


def test_other_formats_colours_are_srgb_already(tmp_path):
    assert colors(draw(obj_square(tmp_path, "Kd 0.2 0.4 1\nillum 0"))) == {(51, 102, 255)}


def test_no_material_gives_mid_grey(tmp_path):
    grey = draw(obj_square(tmp_path, "Kd 0.5 0.5 0.5"))[60, 80]
    assert 0 < grey[0] <= 128
    bare = obj_mesh(tmp_path / "bare.obj", SQUARE, [(0, 1, 2, 3)])
    for model in (bare, gltf_square(tmp_path)):
        assert draw(model)[60, 80].tolist() == pytest.approx(grey.tolist(), abs=1)


def test_only_a_double_sided_material_shows_its_back(tmp_path):
    away = SQUARE_TRIANGLES[::-1]
    assert not covered(draw(gltf_square(tmp_path, {}, order=away), warnings=[])).any()
    back = draw(gltf_square(tmp_path, {"doubleSided": True}, order=away))
    assert abs(back.astype(int) - draw(gltf_square(tmp_path, {}))).max() <= 1


@pytest.mark.parametrize("radius", [1, 1e-4])
def test_computed_normals_are_smooth_around_a_tube(tmp_path, radius):
    turns = np.arange(12) * np.pi / 6
    ring = [radius * np.array([np.cos(t), np.sin(t), z]) for t in turns for z in (0, 2)]
    sides = [(i, (i + 2) % 24, (i + 3) % 24, i + 1) for i in range(0, 24, 2)]
    row = draw(ply_mesh(tmp_path / "tube.ply", ring, sides))[75:76]
    assert len(colors(row)) > 12


def test_computed_normals_keep_the_edges_of_a_box(tmp_path):
    corners = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    smoothed = draw(ply_mesh(tmp_path / "box.ply", corners, faces))
    triangles = [half for a, b, c, d in faces for half in ((a, b, c), (a, c, d))]
    flat = draw(stl_mesh(tmp_path / "box.stl", corners, triangles))
    assert (abs(smoothed.astype(int) - flat) > 2).any(axis=-1).sum() <= 5


# ---- The picture ----


def test_the_default_picture_is_opaque_with_the_model_in_frame(tmp_path):
    output = tmp_path / "out.png"
    assert run_renderwire("render", gltf_square(tmp_path), "-o", output).returncode == 0
    image = Image.open(output)
    assert (image.mode, image.size) == ("RGB", (1024, 768))
    rows, columns = np.nonzero((np.array(image) != (0x20, 0x24, 0x2C)).any(axis=-1))
    assert 0 < rows.min() < rows.max() < 767
    assert 0 < columns.min() < columns.max() < 1023
    assert np.ptp(rows) > 768 / 2


def test_size_and_background_are_as_asked(tmp_path):
    pixels = draw(gltf_square(tmp_path), "--size", "33x17", "--background", "#ff8001")
    assert pixels.shape == (17, 33, 3)
    assert pixels[0, 0].tolist() == [255, 128, 1]


def test_smooth_edges_on_a_clear_background_have_no_dark_fringe(tmp_path):
    pixels = draw(gltf_square(tmp_path, UNLIT), "--samples", 4)
    assert len(np.unique(pixels[..., 3])) > 2
    assert colors(pixels) == {(255, 255, 255)}


# ---- Failures ----

TRIANGLE = SQUARE[:3]


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda at: at / "absent.glb", "No such file"),
        (lambda at: at, "not a file"),
        (lambda at: write(at / "a.obj", ""), "it is empty"),
        (lambda at: write(at / "a.txt", "These are only words."), "not a model in a known format"),
        (lambda at: write(at / "a.glb", b"glTF\2\0\0\0\xff\0\0\0"), "cut short at byte 12"),
        (
            lambda at: gltf_square(at, buffers=[{"byteLength": 72, "uri": "gone.bin"}] * 2),
            "gone.bin",
        ),
        (lambda at: write(at / "a.obj", "# There is only a comment here.\n"), "no triangles"),
        (lambda at: ply_mesh(at / "a.ply", TRIANGLE, [(0, 1, 2, 9)]), "uses vertex 9"),
        (lambda at: write(at / "a.ply", "ply\nformat ascii 1.0\nelement ver"), "end_header"),
        (lambda at: ply_mesh(at / "a.ply", TRIANGLE, [()]), "has no vertices"),
        (lambda at: stl_mesh(at / "a.stl", [(np.nan,) * 3], [(0, 0, 0)]), "not finite"),
    ],
)
def test_an_unusable_model_is_named_in_one_line_and_nothing_is_written(tmp_path, make, says):
    model, output = make(tmp_path), write(tmp_path / "out.png", "as it was")
    line = complaint(model, "-o", output)
    assert model.name in line
    assert says in line
    assert output.read_text() == "as it was"


@pytest.mark.parametrize(
    ("output", "says"), [("absent/out.png", "No such file"), ("/dev/full", "No space left")]
)
def test_a_failed_write_is_an_error(tmp_path, output, says):
    assert says in complaint(gltf_square(tmp_path), "-o", tmp_path / output, "--size", "8x8")


def test_a_picture_over_the_limit_is_an_error(tmp_path):
    line = complaint(gltf_square(tmp_path), "-o", tmp_path / "out.png", "--size", "999999x1")
    assert "999999" in line


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("-o a.png", "name a model"),
        ("a.obj", "-o OUT.png"),
        ("a.obj b.obj -o a.png", "b.obj"),
        ("a.obj -o a.obj", "should end in .png"),
        ("a.obj -o", "-o needs a value"),
        ("a.obj -o a.png --colour", "--colour"),
        *((f"a.obj -o a.png --size {size}", size) for size in ["64", "0x4", "4x-4", "4x4x4"]),
        ("a.obj -o a.png --samples 0", "--samples"),
        ("a.obj -o a.png --background fff", "RRGGBB"),
        ("a.obj -o a.png --up x", "y or z"),
    ],
)
def test_misuse_names_its_cause(arguments, says):
    assert says in complaint(*arguments.split(), status=2)


def test_help_needs_no_model():
    done = run_renderwire("render", "--help")
    assert done.returncode == 0
    assert done.stdout.startswith("Usage: renderwire render MODEL")


# ---- Real files ----


def share(pixels, hue):
    return hue_mask(pixels, hue).sum() / covered(pixels).sum()


def test_the_duck_is_yellow_and_faces_right_with_its_beak_up(corpus):
    pixels = draw(corpus / "gltf/Duck/Duck.glb")
    assert share(pixels, YELLOW) > 0.8
    row, column = np.argwhere(hue_mask(pixels, RED)).mean(axis=0)
    body_row, body_column = np.argwhere(covered(pixels)).mean(axis=0)
    assert row < body_row
    assert column > body_column


@pytest.mark.parametrize(
    "name",
    [
        "x/tiger/tiger.x",
        "x/maya/test.x",
        "x/lobby/lobby_skybox.x",
        "x/kwxport/kwxport_test_cubewithvcolors.x",
        "x/airplane/airplane 2.x",
        "x/dwarf/Dwarf.x",
        "x/tiny/tiny.x",
        "obj/spider/spider.obj",
        "gltf/BoxTextured/BoxTextured.gltf",
    ],
)
def test_real_models_find_and_show_their_textures(corpus, tmp_path, name):
    textured = draw(corpus / name)
    images = shutil.ignore_patterns("*.bmp", "*.png", "*.tga", "*.dds", "*.jpg", "*.JPG")
    bare = shutil.copytree((corpus / name).parent, tmp_path / "bare", ignore=images)
    bare.chmod(0o700)
    warnings = []
    plain = draw(bare / Path(name).name, warnings=warnings)
    assert warnings
    assert (covered(textured) == covered(plain)).all()
    assert (textured != plain).any(axis=-1).sum() > 0.2 * covered(plain).sum()


def test_text_binary_and_compressed_x_files_agree(corpus):
    forms = ["text", "binary", "compressed"]
    text, *others = (draw(corpus / f"x/cubes/test_cube_{form}.x") for form in forms)
    assert covered(text).mean() > 0.2
    for other in others:
        assert (other == text).all()


def test_a_scanned_cloud_is_drawn_as_coloured_points(corpus):
    pixels = draw(corpus / "ply/Guanyin.ply", "--up", "y")
    width, height = extent(pixels)
    assert height > width
    assert len(colors(pixels)) > 500
