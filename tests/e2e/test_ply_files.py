"""PLY meshes and clouds, in the forms that scanners and editors write."""

import numpy as np
import pytest

from model_files import BLUE, GREEN, RED, UPRIGHT, quadrant_png, write
from model_pictures import colors, covered, draw, hue_mask, quadrants
from model_reports import fault_of, info_as_written, shape
from placed_models import from_above, place
from ply_files import CORNERS, FORMATS, RGB, XYZ, ply

WALL = [(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)]  # it faces the camera
WALL_SHAPE = (2, 0, 0, [0, 0, 0], [1, 0, 1])


def wall(format="ascii"):
    return ply(format, vertex=(XYZ, WALL), face=(CORNERS, [[(0, 1, 2, 3)]]))


@pytest.mark.parametrize("format", FORMATS)
def test_properties_and_elements_come_in_any_type_and_order(tmp_path, format):
    vertices = [(3, 9, [1, 2], -2, 1.5), (-7, 9, [], 100, 0.25), (0, 9, [5], 0, 4)]
    content = ply(
        format,
        camera=("float view_px,list int double grid", [(1, [1, 2, 3])]),
        face=("uchar flags,list ushort uint vertex_index,int64 id", [(1, [0, 1, 2], 2**40)]),
        vertex=("short z,uint quality,list uint8 float32 seen,char y,double x", vertices),
    )
    assert shape(write(tmp_path / "a.ply", content)) == (1, 0, 0, [0.25, -2, -7], [4, 100, 3])


@pytest.mark.parametrize("format", FORMATS)
def test_a_cloud_of_many_blocks_keeps_all_its_finite_points(tmp_path, format):
    points = np.random.default_rng(1).integers(-9000, 9000, (15000, 3)).astype(float)
    points[::7, 1], points[5, 0] = np.nan, np.inf
    kept = points[np.isfinite(points).all(axis=1)]
    path = write(tmp_path / "a.ply", ply(format, vertex=(XYZ, points), face=(CORNERS, [])))
    assert shape(path) == (0, 0, len(kept), kept.min(0).tolist(), kept.max(0).tolist())


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.rstrip(),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.replace(b" ", "\N{NO-BREAK SPACE}".encode()),
        lambda text: text.replace(b"\n", b" \t\n\n").upper(),
        lambda text: text.replace(b"element vertex", b"Created by hand\nelement vertex"),
    ],
)
def test_text_is_read_however_it_was_saved(tmp_path, change):
    assert shape(write(tmp_path / "a.ply", change(wall()))) == WALL_SHAPE


@pytest.mark.parametrize("ending", [b"\n", b"\r", b"\r\n"])
def test_binary_rows_may_start_with_a_line_feed(tmp_path, ending):
    header, body = ply(vertex=("uchar x,uchar y,uchar z", [(10, 13, 10)])).split(b"end_header\n")
    path = write(tmp_path / "a.ply", (header + b"end_header\n").replace(b"\n", ending) + body)
    assert info_as_written(path)["min"] == [10, 13, 10]


@pytest.mark.parametrize(
    ("properties", "full"),
    [
        (RGB, 255),
        ("uchar diffuse_red,uchar diffuse_green,uchar diffuse_blue", 255),
        ("float r,float g,float b", 1),
        ("float red,float green,float blue", 255),
        ("ushort red,ushort green,ushort blue", 65535),
        ("ushort red,ushort green,ushort blue", 255),
    ],
)
def test_a_clouds_colours_are_shown_exactly_in_spite_of_normals(tmp_path, properties, full):
    """The dark points come first, and fill a batch before the colours' range is plain."""

    def point(place, color):
        return *place, 0, 0, 1, *(c / 255 if full == 1 else c * full // 255 for c in color)

    dark = (0, 0, 1) if full == 255 else (0, 0, 0)
    rows = [point(WALL[0], dark)] * 300 + [point(WALL[2], (51, 102, 255))]
    content = ply(vertex=(f"{XYZ},float nx,float ny,float nz,{properties}", rows))
    assert colors(draw(write(tmp_path / "a.ply", content))) == {dark, (51, 102, 255)}


@pytest.mark.parametrize(("alpha", "seen"), [(102, 102), (255, 255), (0, 255)])
def test_alpha_blends_unless_it_is_zero_throughout(tmp_path, alpha, seen):
    vertex = (f"{XYZ},{RGB},uchar alpha", [(*corner, *RED, alpha) for corner in WALL])
    path = write(tmp_path / "a.ply", ply(vertex=vertex, face=(CORNERS, [[(0, 1, 2, 3)]])))
    assert draw(path)[60, 80, 3] == seen


def test_faces_may_have_their_own_colours(tmp_path):
    faces = (f"{CORNERS},{RGB}", [((0, 1, 2), *GREEN), ((0, 2, 3), *BLUE)])
    pixels = draw(write(tmp_path / "a.ply", ply(vertex=(XYZ, WALL), face=faces)))
    green, blue = (np.argwhere(hue_mask(pixels, hue)) for hue in (GREEN, BLUE))
    assert len(green) + len(blue) == covered(pixels).sum()
    assert green[:, 1].mean() > blue[:, 1].mean()


@pytest.mark.parametrize("names", ["s t", "u v", "texture_u texture_v", None])
def test_a_texture_is_upright_by_vertices_or_by_faces(tmp_path, names):
    write(tmp_path / "my skin.png", quadrant_png())
    if names:
        uvs = "".join(f",float {name}" for name in names.split())
        vertex, face = (XYZ + uvs, [(*c, c[0], c[2]) for c in WALL]), (CORNERS, [[(0, 1, 2, 3)]])
    else:
        row = (0, 1, 2, 3), (0, 0, 1, 0, 1, 1, 0, 1)
        vertex, face = (XYZ, WALL), (f"{CORNERS},list uchar float texcoord", [row])
    content = ply(comments=["TextureFile my skin.png"], vertex=vertex, face=face)
    assert quadrants(draw(write(tmp_path / "a.ply", content))) == UPRIGHT


def test_each_face_picks_its_texture(tmp_path):
    write(tmp_path / "a.png", quadrant_png())
    rows = [((0, 1, 2), (0.25, 0.75) * 3, 1), ((0, 2, 3), (0.25, 0.75) * 3, 0)]
    face = (f"{CORNERS},list uchar float texcoord,int texnumber", rows)
    comments = ["TextureFile gone.png", "TextureFile a.png"]
    path = write(tmp_path / "a.ply", ply(comments=comments, vertex=(XYZ, WALL), face=face))
    pixels = draw(path, warnings=(warnings := []))
    assert 0.4 < hue_mask(pixels, RED).sum() / covered(pixels).sum() < 0.6
    assert len(warnings) == 1


def test_strips_and_edges_are_drawn_and_unused_vertices_are_not(tmp_path):
    content = ply(
        vertex=(XYZ, [(np.nan, 0, 0), *WALL, (5, 5, 5), (9, 9, 9)]),
        tristrips=("list int int vertex_indices", [[(1, 2, 4, 3, -1, 1, 1, 2, 3)]]),
        edge=("int vertex1,int vertex2", [(1, 5)]),
    )
    assert shape(write(tmp_path / "a.ply", content)) == (3, 1, 0, [0, 0, 0], [5, 5, 5])


@pytest.mark.parametrize("format", FORMATS[:2])
def test_map_coordinates_keep_their_millimetres(client, tmp_path, format):
    corner = np.array([512345.678, 5412345.123, 0])
    square = corner + 0.004 * np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
    vertex = ("double x,double y,double z", square)
    path = write(tmp_path / "a.ply", ply(format, vertex=vertex, face=(CORNERS, [[(0, 1, 2, 3)]])))
    place(client, path, tmp_path / "a.prefab", label=1)
    expected = np.zeros((40, 40))
    expected[:20, 20:] = 1
    assert (from_above(client, corner[:2].tolist(), 0.008).label == expected).all()


@pytest.mark.parametrize("format", FORMATS[:2])
def test_a_file_that_is_cut_anywhere_is_refused_with_the_place(tmp_path, format):
    whole = wall(format).rstrip(b"\n")
    for length in [*range(3, len(whole), 19), len(whole) - 1]:
        message = fault_of(write(tmp_path / "a.ply", whole[:length]))
        assert message.startswith(("line ", "byte ")), message


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("1 0 1", "1 0,5 1", 'line 12: expected a number, but found "0,5"'),
        ("1 0 1", "1 0", "line 12: expected a number, but the line ends"),
        ("1 0 1", "1 0 1 7", "line 12: the row has more values"),
        ("1 0 1", "1 nan 1", "vertex 2 is in use, but is not finite"),
        ("2 3\n", "2 -1\n", "line 14: face 0 uses vertex -1"),
        ("2 3\n", "2 3\n3 0 1 2\n", "line 15: there are more rows"),
        ("face 1", "face 4000000000", "after 1 of the 4000000000 rows"),
        ("float y", "real y", "line 5: expected a type"),
        ("float y", "float w", 'line 3: the element "vertex" has no `y`'),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, says):
    assert says in fault_of(write(tmp_path / "a.ply", wall().decode().replace(old, new)))


@pytest.mark.parametrize("name", ["scan", "scan.obj", "scan.dat"])
def test_a_misnamed_file_is_known_by_its_content(tmp_path, name):
    assert shape(write(tmp_path / name, wall("binary_big_endian"))) == WALL_SHAPE
