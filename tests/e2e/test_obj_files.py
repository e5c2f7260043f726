"""OBJ files and their material libraries."""

import numpy as np
import pytest

from model_files import BLUE, GREEN, RED, UPRIGHT, YELLOW, obj_mesh, obj_square, quadrant_png, write
from model_pictures import colors, draw, quadrants
from model_reports import fault_of, info_as_written, shape
from placed_models import from_above, place

VERTICES = "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 3\n"
BOUNDS = [0, 0, 0], [1, 2, 3]
TWO_COLORS = "usemtl dark red\nf 1 2 3\nusemtl blue\nf 1 3 4\n"


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        (VERTICES + "f -4 -3 -2 -1", (2, 0, 0)),
        ("f 1 2 3 4\n" + VERTICES, (2, 0, 0)),
        (VERTICES + "f 1 2 \\\n 3 \\ \r\n4 # a quad\n", (2, 0, 0)),
        ("# from C:\\work\\\n" + VERTICES + "f 1/1/1 2/2/2 3/3/3 4/4/4\n", (2, 0, 0)),
        ("\ufeff" + (VERTICES + "f 1 2 3 4\n").replace("\n", "\r"), (2, 0, 0)),
        ((VERTICES + "f 1 2 3 4\n").replace(" ", "\N{NO-BREAK SPACE}"), (2, 0, 0)),
        (VERTICES + "v 9 9 9 1\nvn 0 0 1\nvt 0\nf 1//1 2//1 3//1\nf 1/1 3/1 4/1\n", (2, 0, 0)),
        (VERTICES + "l 1 2 3\np 4 1\nf 1 2\n", (0, 3, 2)),
        (VERTICES.rstrip(), (0, 0, 4)),
    ],
)
def test_each_way_of_writing_elements_is_read(tmp_path, text, counts):
    assert shape(write(tmp_path / "a.obj", text)) == (*counts, *BOUNDS)


def test_a_misnamed_file_is_known_by_its_content(tmp_path):
    assert shape(write(tmp_path / "a.txt", f"# x\no a\n{VERTICES}f 1 2 3 4\n")) == (
        2,
        0,
        0,
        *BOUNDS,
    )


def test_objects_and_groups_are_named_nodes(client, tmp_path):
    lines = "o my car\ng wheel\nf 1 2 3\ng door\nf 1 3 4\ng wheel\nf 1 2 3\ng unused\n"
    path = write(tmp_path / "a.obj", VERTICES + lines + "o road\nf 1 2 3\n")
    assert info_as_written(path)["nodes"] == ["my car", "wheel", "door", "road"]
    place(client, path, tmp_path / "a.prefab")
    assert client.call("node.bounds", node="my car/wheel")["max"] == [1, 2, 0]
    assert client.call("node.bounds", node="my car/door")["max"] == [1, 2, 3]


@pytest.mark.parametrize("start", range(0, 8, 3))
@pytest.mark.parametrize("way", [1, -1])
def test_a_concave_face_covers_only_itself(client, tmp_path, start, way):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    face = np.roll(range(8), start)[::way]
    path = obj_mesh(tmp_path / "a.obj", [(x, y, 0) for x, y in outline], [face])
    place(client, path, tmp_path / "a.prefab", label=1)
    expected = np.kron([[1, 0, 1], [1, 0, 1], [1, 1, 1]], np.ones((10, 10)))
    assert (from_above(client, [1.5, 1.5], 3, 30).label == expected).all()


@pytest.mark.parametrize(
    ("height", "left", "right", "smooth"),
    [
        (0.2, "", "", True),
        (2, "", "", False),
        (2, "s 1", "", True),
        (0.2, "s off", "", False),
        (0.2, "s 1", "s 2", False),
    ],
)
def test_a_ridge_is_smoothed_by_its_groups_or_its_angle(
    client, tmp_path, height, left, right, smooth
):
    roof = "".join(f"v {x} {y} {height * (x == 0)}\n" for x in (-1, 0, 1) for y in (-1, 1))
    path = write(tmp_path / "a.obj", f"{roof}{left}\nf 1 3 4 2\n{right}\nf 3 5 6 4\n")
    place(client, path, tmp_path / "a.prefab")
    slope = height / np.hypot(height, 1)
    beside_ridge = from_above(client, [0, 0], 2).normal[20, 20, 0]
    assert beside_ridge == pytest.approx(0 if smooth else slope, abs=0.06 * slope)


@pytest.mark.parametrize("color", ["0.2 0.4 1", "51 102 255"])
def test_vertex_colours_are_out_of_1_or_255(tmp_path, color):
    path = write(tmp_path / "a.obj", VERTICES.replace("\n", f" {color}\n"))
    assert colors(draw(path)) == {(51, 102, 255)}


def test_map_coordinates_keep_their_millimetres(tmp_path):
    corners = np.add([(0, 0, 0), (0.001, 0, 0), (0, 0.002, 0)], [512345.678, 5412345.123, 9])
    summary = info_as_written(obj_mesh(tmp_path / "a.obj", corners, [(0, 1, 2)]))
    np.testing.assert_allclose(summary["max"], corners.max(axis=0), rtol=0, atol=1e-6)


@pytest.mark.parametrize(
    "libraries", ["mtllib My Reds.mtl blues.mtl", 'mtllib "my reds.MTL"\nmtllib C:\\old\\Blues.mtl']
)
def test_materials_come_from_several_libraries_however_those_are_named(tmp_path, libraries):
    write(tmp_path / "My Reds.mtl", "\ufeffnewmtl dark red\r\n\tKd 1 0 0\r\n\tillum 0")
    write(tmp_path / "blues.mtl", "newmtl blue\nkd 0 0 1 # pure\nillum 0\n")
    path = write(tmp_path / "a.obj", f"{VERTICES}{TWO_COLORS}{libraries}\n")
    assert colors(draw(path)) == {RED, BLUE}


def test_a_missing_library_gets_a_warning_unless_one_has_the_models_name(tmp_path):
    path = write(tmp_path / "a.obj", f"mtllib old.mtl\n{VERTICES}usemtl a\nf 1 2 3\n")
    assert info_as_written(path, warning='"old.mtl" is missing')["triangles"] == 1
    write(tmp_path / "a.mtl", "newmtl a\nKd 0 1 0\nillum 0\n")
    assert colors(draw(path)) == {GREEN}


@pytest.mark.parametrize(("lines", "alpha"), [("Tr 0.6", 102), ("d 1\nTr 0.6", 255), ("Tr 1", 255)])
def test_transparency_gives_way_to_dissolve(tmp_path, lines, alpha):
    assert draw(obj_square(tmp_path, f"Kd 1 0 0\n{lines}"))[60, 80, 3] == alpha


@pytest.mark.parametrize(
    ("options", "color"),
    [
        ("-s 0.2 0.2 1 -o 0.15 0.15 0", BLUE),
        ("-o 0.65 0.15 -blendu on -mm 0 1 -s 0.2 0.2 -bm 2", YELLOW),
        ("-clamp on -o 2 2", GREEN),
    ],
)
def test_a_maps_options_move_it(tmp_path, options, color):
    write(tmp_path / "my skin.png", quadrant_png())
    assert colors(draw(obj_square(tmp_path, f"illum 0\nmap_Kd {options} my skin.png"))) == {color}


def test_a_map_without_options_is_upright(tmp_path):
    write(tmp_path / "1 skin.png", quadrant_png())
    assert quadrants(draw(obj_square(tmp_path, 'map_Kd "1 skin.png"'))) == UPRIGHT


@pytest.mark.parametrize(
    ("rest", "says"),
    [
        ("v 1 2", "line 5: expected a number, but the file ends"),
        ("v 1,5 2 3\n", 'line 5: expected a number, but found "1,5"'),
        ("v 1 nan 3\n", "line 5: the vertex is not finite"),
        ("vt 0 0\n", "line 5: it ends before its faces"),
        ("f 1 2 3\nf 1 2", "line 6: expected a vertex's number"),
        ("f 1 2 3\nv 1 2 3", "line 6: it ends part of the way"),
        ("f 1 2 3\nusem", "line 6: it ends part of the way"),
        ("vt 0 0\nf 1/1 2/1 3", "line 6: it ends part of the way"),
        ("f 1 2 9\nf 1 2 3\n", "line 5: it uses vertex 9, but there are only 4"),
        ("f 0 1 2\n", "line 5: there is no vertex 0"),
        ("f 1 2 -5\n", "line 5: there is no vertex -5"),
        ("f 1 2 3x\n", 'line 5: expected indices, such as 1 or 1/2/3, but found "3x"'),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, rest, says):
    assert fault_of(write(tmp_path / "a.obj", VERTICES + rest)).startswith(says)


def test_curves_are_left_out_with_a_warning(tmp_path):
    path = write(tmp_path / "a.obj", f"{VERTICES}f 1 2 3\ncstype bezier\ncurv 0 1 1 2\n")
    assert info_as_written(path, warning="line 6: `cstype` is not understood")["triangles"] == 1
