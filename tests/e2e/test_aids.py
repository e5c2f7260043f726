"""What a viewer adds to, or leaves out of, its own picture."""

import numpy as np
import pytest

from harness import column, f32
from scenes import (
    ABOVE,
    BLACK,
    OVERHEAD,
    UNLIT,
    WHITE,
    add_mesh,
    add_square,
    assert_squares,
    at,
    look,
    rectangle,
    show,
    square,
)

pytestmark = pytest.mark.conformance

u64 = column("<u8")
ORANGE = [255, 160, 30, 255]


def key_of(client, path):
    return client.call("node.find", path=path)["key"]


def pick(client, x, y, **fields):
    row, column = at(x, y)
    return client.call("pick", **ABOVE.request | {"x": column, "y": row} | fields)


def assert_outline(mask, left, bottom, right, top):
    """A line of about two pixels runs around the rectangle, and nowhere else."""
    outer = rectangle(left - 0.2, bottom - 0.2, right + 0.2, top + 0.2)
    inner = rectangle(left + 0.2, bottom + 0.2, right - 0.2, top - 0.2)
    assert not (mask & ~(outer & ~inner)).any()
    assert mask.sum() >= 0.9 * 20 * (right - left + top - bottom)


def test_hiding_takes_a_subtree_out_of_one_picture_and_shows_what_it_covered(scene):
    add_square(scene, 1, z=1, scale=20, name="roof")
    add_square(scene, 2, z=0.1, scale=0.05, parent=1, layers=4)
    add_square(scene, 3, x=2)
    assert show(scene).labels == {1, 2}
    hidden = u64([key_of(scene, "roof"), 1 << 60, key_of(scene, "roof")])
    assert_squares(look(scene, aids={"hidden": hidden}), {3: (2, 0)})
    assert pick(scene, 2, 0, aids={"hidden": hidden})["id"] == 3
    assert pick(scene, 2, 0)["id"] == 1
    assert look(scene).labels == {1, 2}
    assert look(scene, camera=ABOVE.request["camera"] | {"layers": 4}).labels == {2}


def test_what_is_hidden_casts_no_shadow(scene):
    scene.send("light.create", id=9, direction=[-1, 0, -1], shadows=True)
    add_square(scene, 1, scale=8, skin=None)
    add_square(scene, 2, x=2, z=2, name="cloud")
    shaded = show(scene).color[at(0, 0)][0]
    clear = look(scene, aids={"hidden": u64([key_of(scene, "cloud")])}).color
    assert clear[at(0, 0)][0] == clear[at(-2, -2)][0] > shaded + 50


def test_guides_touch_only_the_colour_plane(scene):
    add_square(scene, 1, x=1, name="it")
    plain = show(scene)
    aids = {"guides": ["grid", "axes", "bounds"], "selected": key_of(scene, "it")}
    guided = look(scene, aids=aids)
    assert (guided.color != plain.color).any()
    for plane in ["depth", "label", "instance"]:
        np.testing.assert_array_equal(getattr(guided, plane), getattr(plain, plane))
    assert guided.stats["objects_drawn"] == 1


@pytest.mark.parametrize("east", [0, 1e6])
def test_the_grid_has_a_line_at_each_metre_over_the_ground_and_under_the_rest(scene, east):
    add_square(scene, 1, x=east, scale=8, color=[0, 0, 0])
    add_square(scene, 2, x=east + 2.05, y=2.05, z=1)
    view = OVERHEAD | {"position": [east + 0.05, 0.05, 10], "target": [east + 0.05, 0.05, 0]}
    color = show(scene, camera=view, aids={"guides": ["grid"]}).color
    lined = color[..., :3].any(axis=-1)
    assert np.flatnonzero(lined[45, 1:-1]).tolist() == list(range(8, 78, 10))
    assert np.flatnonzero(lined[1:-1, 35]).tolist() == list(range(9, 78, 10))
    assert (color[square(2, 2)] == WHITE).all()


def test_the_axes_run_from_the_origin_in_red_and_green(client):
    color = show(client, aids={"guides": ["axes"]}).color
    assert color[at(0.5, 0)][:3].argmax() == 0
    assert color[at(0, 0.5)][:3].argmax() == 1
    assert color[at(0.5, 0)][0] > 200
    assert [color[at(x, y)].tolist() for x, y in [(-0.5, 0), (0, -0.5), (2, 0)]] == [BLACK] * 3


def test_bounds_go_around_each_node(scene):
    scene.send("instances.create", id=9, position=f32([[-2, -1, 0], [1, 2, 0]]))
    add_square(scene, 1, instances=9, color=[0, 0, 0])
    lined = show(scene, aids={"guides": ["bounds"]}).color[..., :3].any(axis=-1)
    assert_outline(lined, -2.5, -1.5, 1.5, 2.5)


def test_the_selection_is_boxed_whole_or_by_instance_even_behind_a_wall(scene):
    scene.send("instances.create", id=9, position=f32([[0, 0, 0], [2, 0, 0]]))
    scene.send("node.create", id=1, name="all")
    add_square(scene, 2, parent=1, instances=9, name="set")
    add_square(scene, 3, y=-2, parent=1)
    add_square(scene, 4, z=1, scale=20)
    scene.commit()

    def boxed(path, **aids):
        picture = look(scene, aids={"selected": key_of(scene, path), **aids})
        return (picture.color == ORANGE).all(axis=-1)

    assert_outline(boxed("all"), -0.5, -2.5, 2.5, 0.5)
    assert_outline(boxed("all/set"), -0.5, -0.5, 2.5, 0.5)
    assert_outline(boxed("all/set", selected_instance=1), 1.5, -0.5, 2.5, 0.5)
    assert_outline(boxed("all/set", selected_instance=2), -0.5, -0.5, 2.5, 0.5)


def test_the_wireframe_guide_equals_wireframe_skins(scene, twin):
    twin.send("skin.update", id=UNLIT, wireframe=True)
    for client in [scene, twin]:
        add_square(client, 1, z=1, scale=6)
        add_square(client, 2, x=1, y=-1)
    wired = show(scene, aids={"guides": ["wireframe"]})
    assert wired.labels == {1, 2}
    np.testing.assert_array_equal(wired.color, show(twin).color)
    assert look(scene).labels == {1}


@pytest.mark.parametrize("camera", [ABOVE.request["camera"], OVERHEAD], ids=["perspective", "flat"])
def test_picking_with_a_radius_finds_points_and_lines_that_nothing_hides(scene, camera):
    add_mesh(scene, 10, {"position": [[1, 1, 0], [-2, 2, 0]]}, primitive="points")
    add_mesh(
        scene, 20, {"position": [[-3, -2, 0], [0, -2, 0], [0, -9, 30]]}, primitive="line_strip"
    )
    scene.send("instances.create", id=9, position=f32([[0, 0, 0], [2, 0, 0]]))
    scene.send("node.create", id=1, mesh=10, instances=9)
    scene.send("node.create", id=2, mesh=20)
    add_square(scene, 3, x=-2, y=2, z=0.1)
    add_square(scene, 4, scale=8)
    scene.commit()

    def near(x, y, radius=4):
        return pick(scene, x, y, camera=camera, radius=radius)

    point, line = near(3.2, 1), near(-1, -1.8)
    assert (point["id"], point["instance"], line["id"]) == (1, 1, 2)
    assert point["position"] == pytest.approx([3, 1, 0])
    assert line["position"] == pytest.approx([-0.95, -2, 0])
    assert [hit["id"] for hit in [near(3.2, 1, 0), near(3.5, 1), near(-2, 2)]] == [4, 4, 3]


def test_of_points_in_one_place_the_older_node_is_picked(scene):
    add_mesh(scene, 10, {"position": [[1, 1, 0]]}, primitive="points")
    scene.send("node.create", id=1)
    scene.send("node.create", id=2, mesh=10)
    scene.send("destroy", id=1)
    scene.send("node.create", id=3, mesh=10)  # in the memory that node 1 has left
    scene.commit()
    assert pick(scene, 1, 1, radius=4)["id"] == 2
