"""Lines, points, trails, colour maps, line shapes, text and colour bars."""

import numpy as np
import pytest

from harness import ALL_PLANES, f32, u16
from scenes import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    SQUARE,
    UNLIT,
    WHITE,
    add_mesh,
    add_square,
    assert_bounds,
    assert_near,
    assert_plane,
    at,
    attribute,
    brief,
    look,
    rectangle,
    show,
    square,
)

pytestmark = pytest.mark.conformance

MESH, BUFFER, SKIN, NODE, OTHER = 10, 11, 20, 30, 40

# Entries 0, 64, 128, 192 and 255 of the published tables.
PALETTES = {
    "viridis": ["440154", "3b528b", "21918c", "5ec962", "fde725"],
    "turbo": ["30123b", "28bceb", "a4fc3c", "fb7e21", "7a0403"],
    "grey": ["000000", "404040", "808080", "c0c0c0", "ffffff"],
}


def rgba(code):
    return [*bytes.fromhex(code), 255]


def inked(picture):
    return picture.color[..., :3].any(axis=-1)


def extent(mask):
    """Left, top, right and bottom; the last two are just outside."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def add_marks(client, primitive, points, **skin):
    add_mesh(client, MESH, {"position": points}, primitive=primitive)
    client.send("skin.create", id=SKIN, lit=False, **skin)
    client.send("node.create", id=NODE, mesh=MESH, skin=SKIN)


# ---- Lines and points ----


@pytest.mark.parametrize(
    ("unit", "size", "z", "pixels"),
    [("pixels", 6, 0, 6), ("pixels", 6, 5, 6), ("metres", 0.6, 0, 6), ("metres", 0.6, 5, 12)],
)
class TestSizes:
    def test_a_point_is_a_square_of_its_size(self, client, unit, size, z, pixels):
        add_marks(client, "points", [[0, 0, z]], size=size, size_unit=unit)
        assert_plane(show(client).label, [(NODE, square(side=pixels / 10))])

    def test_a_line_is_as_wide_as_its_size(self, client, unit, size, z, pixels):
        add_marks(client, "lines", [[-1, 0, z], [1, 0, z]], size=size, size_unit=unit)
        band = rectangle(-9, -pixels / 20, 9, pixels / 20)
        np.testing.assert_array_equal(inked(show(client))[:, 32:48], band[:, 32:48])


def test_a_round_point_is_a_disc(client):
    add_marks(client, "points", [[0, 0, 0]], size=30, round=True)
    distance = np.hypot(*np.meshgrid(*[np.arange(80) - 39.5] * 2))
    covered = show(client).label == NODE
    assert covered[distance < 14.8].all()
    assert not covered[distance > 15.2].any()


def test_a_size_in_metres_ignores_the_nodes_scale_and_never_vanishes(client):
    add_marks(client, "points", [[0, 0, 0]], size=0.4, size_unit="metres")
    client.send("node.update", id=NODE, scale=5)
    assert inked(show(client)).sum() == 16
    client.send("skin.update", id=SKIN, size=1e-4)
    client.send("node.update", id=NODE, position=[0.05, 0.05, 0])
    assert inked(show(client)).sum() == 1


def test_a_point_whose_centre_is_outside_the_picture_still_reaches_into_it(client):
    add_marks(client, "points", [[4.5, 0, 0]], size=20)
    assert_plane(show(client).label, [(NODE, rectangle(3.5, -1, 5, 1))])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("size", "unit"), [(6, "pixels"), (0.2, "metres"), (1e-4, "metres")])
def test_a_line_that_passes_the_camera_keeps_its_width_and_depth(client, size, unit, order):
    ends = [[1e-3, -1, 30], [1e-3, -1, -20]][::order]
    add_marks(client, "lines", ends, size=size, size_unit=unit)
    picture = show(client)
    pixels_to_a_metre = np.arange(8, 40) + 0.5  # the line is a metre below the view's axis
    widths = np.maximum(size * pixels_to_a_metre, 1) if unit == "metres" else size
    assert_near((picture.label[48:] == NODE).sum(axis=1), widths, 1.5 if size == 0.2 else 0)
    assert not picture.label[:39].any()
    np.testing.assert_allclose(picture.depth[48:].min(axis=1), 100 / pixels_to_a_metre, 2e-2)


# ---- Trails ----


def dots(numbers):
    """A place for each number, at the centre of the pixel that has that number."""
    return f32([[(n % 80 - 39.5) / 10, (39.5 - n // 80) / 10, 0] for n in numbers])


def dots_shown(client):
    return np.flatnonzero(inked(show(client))).tolist()


def add_trail(client, data=b"", **fields):
    client.send("buffer.create", id=BUFFER, data=data)
    vertices = {"position": attribute(BUFFER)}
    client.send("mesh.create", id=MESH, primitive="points", vertices=vertices, **fields)
    client.send("node.create", id=NODE, mesh=MESH)


def test_a_trail_grows_and_then_keeps_its_latest_points(client):
    add_trail(client)
    for step in range(8):
        client.send("buffer.append", id=BUFFER, data=dots([step]), keep=5 * 12)
        assert dots_shown(client) == list(range(max(step - 4, 0), step + 1))
    assert_bounds(client, [-3.65, 3.95, 0], [-3.25, 3.95, 0])


@pytest.mark.parametrize("indexed", [False, True])
def test_appends_and_updates_apply_in_the_order_sent(client, indexed):
    rng, fresh, held = np.random.default_rng(11), iter(range(6400)), []
    target, encode, width = (OTHER, u16, 2) if indexed else (BUFFER, dots, 12)
    if indexed:
        client.send("buffer.create", id=OTHER, kind="index", data=b"")
        add_trail(client, dots(range(6400)), indices={"buffer": OTHER, "format": "u16"})
    else:
        add_trail(client)
    for _ in range(40):
        for action in rng.integers(0, 6, rng.integers(1, 6)):
            new = [next(fresh) for _ in range(rng.integers(0, 7))]
            if action < 3:
                keep = int(rng.integers(0, 20))
                client.send("buffer.append", id=target, data=encode(new), keep=keep * width)
                held = (held + new)[-keep:] if keep else []
            elif action == 3:
                client.send("buffer.append", id=target, data=encode(new))
                held += new
            elif action == 4 and len(new) <= len(held):
                first = int(rng.integers(0, len(held) - len(new) + 1))
                client.send("buffer.update", id=target, offset=first * width, data=encode(new))
                held[first : first + len(new)] = new
            else:
                client.send("buffer.update", id=target, data=encode(new), discard=True)
                held = new
        assert dots_shown(client) == sorted(held)


def test_appended_indices_are_judged_as_the_frame_leaves_them(client):
    client.send("buffer.create", id=OTHER, kind="index", data=u16([0, 1]))
    add_trail(client, dots(range(5)), indices={"buffer": OTHER, "format": "u16"})
    client.commit()
    client.send("buffer.append", id=OTHER, data=u16([99, 2]), keep=6)
    assert brief(client.commit_errors()) == [("out_of_range", "buffer.append", OTHER)]
    assert dots_shown(client) == [0, 1]
    client.send("buffer.append", id=OTHER, data=u16([99, 2]), keep=6)
    client.send("buffer.append", id=OTHER, data=u16([3, 4]), keep=6)
    assert dots_shown(client) == [2, 3, 4]


def test_a_mesh_may_count_on_an_append_later_in_its_frame(client):
    add_trail(client, count=2)
    client.send("buffer.append", id=BUFFER, data=dots([7, 8, 9]))
    assert dots_shown(client) == [7, 8]
    client.send("buffer.append", id=BUFFER, data=dots([10]), keep=12)
    assert brief(client.commit_errors()) == [("out_of_range", "buffer.append", BUFFER)]
    assert dots_shown(client) == [7, 8]


# ---- Colour maps ----


def add_scalar_marks(client, primitive, points, scalars, **skin):
    client.send("buffer.create", id=BUFFER, data=f32(np.column_stack([points, scalars])))
    vertices = {
        "position": attribute(BUFFER, stride=16),
        "scalar": attribute(BUFFER, "f32", offset=12, stride=16),
    }
    client.send("mesh.create", id=MESH, primitive=primitive, vertices=vertices)
    client.send("skin.create", id=SKIN, lit=False, **skin)
    client.send("node.create", id=NODE, mesh=MESH, skin=SKIN)


@pytest.mark.parametrize("palette", PALETTES)
def test_vertex_scalars_take_the_published_colours(client, palette):
    scalars = [0, 64, 128, 192, 255, -7, 300, np.nan]
    points = [[x - 3.5, 0, 0] for x in range(8)]
    colormap = {"palette": palette, "max": 255, "nan_color": [0, 0, 1]}
    add_scalar_marks(client, "points", points, scalars, size=4, colormap=colormap)
    colors = [rgba(code) for code in PALETTES[palette]]
    assert_near(show(client).color[40, 5::10], [*colors, colors[0], colors[-1], BLUE])


def test_a_face_interpolates_the_scalar_and_not_its_colour(client):
    points = [[-4, -4, 0], [4, -4, 0], [4, 4, 0], [-4, 4, 0]]
    colormap = {"min": 20.5, "max": 20.5 + 255 / 8}  # eight entries to a pixel
    add_scalar_marks(client, "triangle_fan", points, [0, 80, 80, 0], colormap=colormap)
    expected = [rgba(code) for code in PALETTES["viridis"][:4]]
    assert_near(show(client).color[40, [20, 28, 36, 44]], expected)


def test_instance_scalars_follow_a_reversed_range_and_multiply_the_colour(scene):
    places, scalars = [[x, 0, 0] for x in (-3, -1, 1, 3)], [4, 3, 0, np.nan]
    scene.send("instances.create", id=OTHER, position=f32(places), scalar=f32(scalars))
    colormap = {"palette": "grey", "min": 4, "max": 0}
    scene.send("skin.create", id=SKIN, lit=False, color=[1, 1, 0], colormap=colormap)
    scene.send("node.create", id=NODE, mesh=SQUARE, skin=SKIN, instances=OTHER)
    expected = [[level, level, 0, 255] for level in (0, 64, 255, 128)]
    assert_near(show(scene).color[40, 10::20], expected)


@pytest.mark.parametrize("command", ["skin.create", "colorbar.create"])
def test_a_colour_map_with_no_range_is_refused(client, command):
    client.send(command, id=SKIN, colormap={"min": 2, "max": 2})
    errors = client.commit_errors()
    assert brief(errors) == [("bad_argument", command, SKIN)]
    assert "min" in errors[0]["message"]


# ---- Line shapes ----


def add_shape(client, shape, **fields):
    """It lies along the centres of pixels."""
    client.send("mesh.create", id=MESH, shape=shape, **fields)
    client.send("node.create", id=NODE, mesh=MESH, position=[0.05, -0.05, 0])


def test_axes_are_red_green_and_blue_from_the_origin(client):
    client.send("mesh.create", id=MESH, shape="axes", size=[3, 2, 1])
    client.send("node.create", id=NODE, mesh=MESH)
    color = show(client).color
    places = [(2.5, 0), (0, 1.5), (0, 2.5), (-1, 0)]
    assert [color[at(*place)].tolist() for place in places] == [RED, GREEN, BLACK, BLACK]
    assert_bounds(client, [0, 0, 0], [3, 2, 1])
    side = look(client, camera={"position": [0, -10, 0], "target": [0, 0, 0], "ortho_height": 8})
    assert side.color[35, 40].tolist() == BLUE


@pytest.mark.parametrize(("fields", "step"), [({}, 6), ({"segments": 3}, 20)])
def test_a_grid_has_a_grey_line_at_each_division(client, fields, step):
    add_shape(client, "grid", size=6, **fields)
    picture = show(client)
    for crossing in (inked(picture)[13], inked(picture)[:, 13]):
        assert np.flatnonzero(crossing).tolist() == list(range(10, 71, step))
    assert (picture.color[inked(picture)] == [128, 128, 128, 255]).all()


def test_box_edges_take_the_nodes_colour_or_another_skin(scene):
    add_shape(scene, "box_edges", size=[2, 2, 10])
    scene.send("node.update", id=NODE, position=[0.025, 0, 0], color=[1, 1, 0])
    row = show(scene).color[43]
    # The top is twice as large as on the ground, and the bottom two thirds.
    assert np.flatnonzero(row[:, 0]).tolist() == [20, 33, 46, 60]
    assert row[20].tolist() == [255, 255, 0, 255]
    scene.send("skin.create", id=SKIN, color=[0, 1, 1])
    scene.send("node.update", id=NODE, skin=SKIN)
    assert show(scene).color[43, 20].tolist() == GREEN


CALIBRATION = {"fx": 100, "fy": 50, "cx": 24.5, "cy": 9.5, "width": 100, "height": 50}


@pytest.mark.parametrize(
    ("lens", "least", "greatest"),
    [
        (None, [-2, -1.5, -2], [2, 1.5, 0]),
        ({"fov_y_degrees": 90}, [-8 / 3, -2, -2], [8 / 3, 2, 0]),
        ({"ortho_height": 6}, [-4, -3, -2], [4, 3, 0]),
        ({"intrinsics": CALIBRATION}, [-0.5, -1.6, -2], [1.5, 0.4, 0]),
        ({"intrinsics": CALIBRATION, "axes": "opencv"}, [-0.5, -0.4, 0], [1.5, 1.6, 2]),
    ],
)
def test_a_frustum_has_its_cameras_view(client, lens, least, greatest):
    if lens:
        client.send("camera.create", id=OTHER, **lens)
    client.send("mesh.create", id=MESH, shape="frustum", size=[4, 3, 2], camera=lens and OTHER)
    client.send("node.create", id=NODE, mesh=MESH)
    assert inked(show(client)).sum() > 50
    assert_bounds(client, least, greatest, node=NODE)


def test_only_a_frustum_takes_a_camera_and_it_must_exist(client):
    client.send("camera.create", id=OTHER)
    client.send("mesh.create", id=1, shape="grid", camera=OTHER)
    client.send("mesh.create", id=2, shape="frustum", camera=99)
    assert [error["code"] for error in client.commit_errors()] == ["bad_argument", "unknown_id"]


# ---- Text ----


def page(client, **fields):
    """The usual view at 400 pixels a side, so 50 to a metre."""
    client.commit()
    return client.render(
        camera={"position": [0, 0, 10], "target": [0, 0, 0], "fov_y_degrees": 43.6028},
        **{"width": 400, "height": 400, "planes": ALL_PLANES} | fields,
    )


def add_text(client, text, position=(0, 0, 0), **fields):
    client.send("text.create", id=MESH, text=text, **fields)
    client.send("node.create", id=NODE, mesh=MESH, position=position)


def retext(client, **fields):
    client.send("text.update", id=MESH, **fields)
    return page(client)


def test_a_letter_has_the_fonts_proportions_and_touches_only_colour(client):
    add_text(client, "H", size=100, color=[1, 0, 0], anchor="top_left")
    picture = page(client)
    # In DejaVu Sans a line is 2384 units, 1901 of them above the baseline, and H is
    # 1493 high and spans 201..1339.
    expected = 200 + np.array([201, 1901 - 1493, 1339, 1901]) * 100 / 2384
    assert_near(extent(inked(picture)), expected, 1.5)
    assert picture.color[230, 212].tolist() == RED
    assert picture.color[225, 232].tolist() == BLACK
    assert not picture.labels
    assert np.isinf(picture.depth).all()
    assert client.call("raycast", origin=[0.25, -0.6, 1], direction=[0, 0, -1]) is None
    assert client.call("node.bounds") is None


def test_text_in_pixels_is_the_same_wherever_it_is_and_however_it_is_turned(client):
    add_text(client, "Größe µ→Ж")
    first = page(client).color
    client.send("node.update", id=NODE, position=[0.503, 0, 5], rotation_xyzw=[1, 2, 3, 4], scale=3)
    assert first[..., 0].max() == 255
    np.testing.assert_array_equal(page(client).color, np.roll(first, 50, axis=1))


def test_text_in_metres_shrinks_with_distance_and_has_no_dark_fringe(client):
    add_text(client, "H", size=2, size_unit="metres", color=[1, 1, 0])
    for z, height in [(0, 62.6), (-10, 31.3)]:
        client.send("node.update", id=NODE, position=[0, 0, z])
        _, top, _, bottom = extent(page(client).color[..., 0] > 127)
        assert_near(bottom - top, height, 1.5)
        assert page(client, background=[1, 1, 1]).color[..., :2].min() >= 254


@pytest.mark.parametrize(
    ("anchor", "across", "down"),
    [("center", 0.5, 0.5), ("left", 0, 0.5), ("top_right", 1, 0), ("bottom", 0.5, 1)],
)
def test_the_anchor_of_a_plate_lies_at_its_place_on_the_screen(client, anchor, across, down):
    add_text(
        client, "plate", [0.25, 0.75, 99], on_screen=True, anchor=anchor, background=[0, 0, 1, 1]
    )
    picture = page(client)
    left, top, right, bottom = extent(inked(picture))
    assert_near([left + across * (right - left), top + down * (bottom - top)], [100, 300], 0.5)
    assert (picture.color[top:bottom, left:right, 2] == 255).all()
    assert picture.color[top, left].tolist() == BLUE


def test_a_plate_given_without_alpha_is_opaque(client):
    add_text(client, " ", background=[0, 0, 1])
    assert page(client).color[200, 200].tolist() == BLUE


def test_lines_stack_a_size_apart(client):
    add_text(client, "Ab", size=20, anchor="top_left")
    one = page(client).color
    three = retext(client, text="Ab\r\n\nAb").color
    assert one[..., 0].any()
    np.testing.assert_array_equal(three, np.maximum(one, np.roll(one, 40, axis=0)))


def test_a_character_that_the_font_lacks_is_a_hollow_box(client):
    add_text(client, "漢", size=60)
    ink = inked(page(client))
    left, top, right, bottom = extent(ink)
    assert ink[top + 1, left:right].all()
    assert ink[top:bottom, left + 1].all()
    assert not ink[(top + bottom) // 2, (left + right) // 2]


def test_an_update_keeps_what_it_leaves_out_and_nil_resets(client):
    add_text(client, "H", size=100, color=[0, 1, 0])
    before = page(client)
    assert not inked(retext(client, text="")).any()
    np.testing.assert_array_equal(retext(client, text="H").color, before.color)
    white = retext(client, color=None)
    np.testing.assert_array_equal(white.color[..., 0], before.color[..., 1])


def test_nearer_things_hide_text_unless_it_is_told_otherwise(scene):
    add_text(scene, "H", size=40)
    add_square(scene, OTHER, z=1, scale=4, color=[0, 0, 1])
    assert not page(scene).color[..., 0].any()
    assert (retext(scene, depth_test=False).color == WHITE).all(axis=-1).any()
    corner = retext(scene, depth_test=True, on_screen=True, anchor="top_left").color[:40, :40]
    assert corner[..., 0].any()


def test_draw_shows_text_too(client):
    client.send("text.create", id=MESH, text="once")
    client.send("draw", mesh=MESH)
    assert inked(page(client)).any()
    assert not inked(page(client)).any()


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("limit", {"size": 1e9}),
        ("limit", {"text": "w" * 60_000}),
        ("limit", {"text": "a" + "\u0301" * 30_000, "size": 1000}),
        ("bad_argument", {"on_screen": True, "size_unit": "metres"}),
    ],
)
def test_a_refused_text_leaves_the_old_one(client, code, fields):
    add_text(client, "kept")
    before = page(client).color
    client.send("text.update", id=MESH, **fields)
    assert brief(client.commit_errors()) == [(code, "text.update", MESH)]
    np.testing.assert_array_equal(retext(client).color, before)


def test_only_a_text_takes_a_text_update(scene):
    scene.send("text.update", id=SQUARE, text="x")
    scene.send("text.update", id=UNLIT, text="x")
    errors = scene.commit_errors()
    assert [error["id"] for error in errors] == [SQUARE, UNLIT]
    assert "text" in errors[0]["message"]


def test_text_takes_no_other_skin(scene):
    scene.send("text.create", id=1, text="a")
    scene.send("skin.create", id=SKIN)
    scene.send("node.create", id=2, mesh=1, skin=SKIN)
    assert [(error["code"], error["id"]) for error in scene.commit_errors()] == [
        ("bad_argument", 2)
    ]


# ---- Colour bars ----


def add_colorbar(client, **fields):
    client.send("colorbar.create", id=MESH, anchor="top_left", color=[1, 0, 0], **fields)
    client.send("node.create", id=NODE, mesh=MESH, position=[0.1, 0.1, 0])
    color = page(client).color
    return color, extent(color[..., 2] > 0)


@pytest.mark.parametrize("palette", ["viridis", "turbo"])
def test_a_colour_bar_runs_from_min_at_the_bottom_to_max_at_the_top(client, palette):
    color, (left, top, _, bottom) = add_colorbar(
        client, colormap={"palette": palette}, height=256, title="speed"
    )
    assert bottom - top == 256
    column = color[top:bottom, left + 4][::-1]
    assert column[[0, 64, 128, 192, 255]].tolist() == [rgba(code) for code in PALETTES[palette]]
    assert color[40:top, :, 0].any(), "the title is above it"


@pytest.mark.parametrize(
    ("least", "greatest", "ticks"),
    [(0, 1, np.arange(6) / 5), (-3, 12, [0, 5, 10]), (30, -10, [-10, 0, 10, 20, 30])],
)
def test_a_colour_bar_has_labelled_ticks_at_round_values(client, least, greatest, ticks):
    color, (_, top, right, _) = add_colorbar(client, colormap={"min": least, "max": greatest})
    rows = sorted(top + 199 * (greatest - tick) / (greatest - least) for tick in ticks)
    found = np.flatnonzero(color[:, right + 1, 0])
    assert len(found) == len(rows)
    assert_near(found, rows, 0.5)
    assert all(color[row - 4 : row + 4, right + 6 :, 0].any() for row in found)
