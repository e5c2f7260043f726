"""Morph targets add their weighted offsets to a mesh, before its bones move it."""

import numpy as np
import pytest

from harness import f32, rows, u16
from motion import (
    add_posable_mesh,
    assert_bounds_fit,
    assert_refused,
    assert_twins,
    channel,
    column_major,
    sheet,
    skeleton,
    skinned,
)
from reference import transform
from scenes import (
    ABOVE,
    CORNERS,
    SIX_CORNERS,
    TWO_TRIANGLES,
    add_mesh,
    add_square,
    assert_depth,
    assert_same,
    assert_squares,
    at,
    attribute,
    look,
    show,
)

NODE, BONE, CLIP, GROUND, SUN, SET, MESH = 1, 2, 3, 4, 5, 6, 20

POSITION = sheet()
UP = np.tile([0.0, 0, 1], (len(POSITION), 1))


def waves(count, seed):
    """A smooth offset for each vertex and target."""
    rates = np.random.default_rng(seed).uniform(-1, 1, (count, 3, 3))
    return 0.3 * np.sin(np.einsum("tij,vj->vti", rates, POSITION))


def added(weights, offsets):
    return np.einsum("t,vti->vi", weights, offsets[:, : len(weights)])


def add_slider(client):
    """A square whose two targets each slide it a metre, along X and along Y."""
    offsets = [[[1, 0, 0], [0, 1, 0]]] * 6
    add_posable_mesh(client, MESH, {"position": SIX_CORNERS, "morph_position": offsets})


@pytest.mark.parametrize("lead", [0, 1, 2, 3])
@pytest.mark.conformance
def test_a_morphed_mesh_has_the_planes_of_the_deformed_mesh(client, twin, lead):
    weights, offsets, turns = [0.5, 0, -0.7, 0.3, 1.5], waves(5, 1), waves(5, 2)
    targets = {"morph_position": offsets, "morph_normal": turns}
    add_posable_mesh(client, MESH, {"position": POSITION, "normal": UP} | targets, lead=lead)
    client.send("node.create", id=NODE, mesh=MESH, morph_weights=f32(weights))
    position = POSITION + added(weights, offsets)
    add_mesh(twin, MESH, {"position": position, "normal": UP + added(weights, turns)})
    twin.send("node.create", id=NODE, mesh=MESH)
    assert_twins(client, twin)
    assert_bounds_fit(client, NODE, position)


@pytest.mark.conformance
def test_targets_are_added_before_the_bones_move_the_mesh(client, twin):
    bone = transform([0, 1, 1], [1, 2, 0], 30, [1, 2, 0.5])
    bones, weights = np.zeros((len(POSITION), 4)), np.ones((len(POSITION), 4))
    offsets, turns = waves(2, 3), waves(2, 4)
    attributes = {"position": POSITION, "normal": UP, "bones": bones, "weights": weights}
    add_posable_mesh(client, MESH, attributes | {"morph_position": offsets, "morph_normal": turns})
    client.send("node.create", id=BONE, matrix=column_major(bone))
    pose = {"skeleton": skeleton([BONE]), "morph_weights": f32([1, 2])}
    client.send("node.create", id=NODE, mesh=MESH, **pose)
    morphed = POSITION + added([1, 2], offsets), UP + added([1, 2], turns)
    deformed = skinned([bone], bones, weights, *morphed)
    add_mesh(twin, MESH, deformed)
    twin.send("node.create", id=NODE, mesh=MESH)
    assert_twins(client, twin)
    assert_bounds_fit(client, NODE, deformed["position"])


@pytest.mark.conformance
def test_a_mesh_may_have_as_many_targets_as_the_limit(client):
    count = client.welcome["limits"]["morphs"]
    weights, offsets = np.linspace(0, 3 / count, count), waves(count, 5)
    weights[-1] = 1
    add_posable_mesh(client, MESH, {"position": POSITION, "morph_position": offsets})
    client.send("node.create", id=NODE, mesh=MESH, morph_weights=f32(weights))
    triangles = (POSITION + added(weights, offsets)).reshape(-1, 3, 3)
    assert_depth(show(client), ABOVE.depth_of_triangles(triangles))


@pytest.mark.conformance
def test_targets_may_be_interleaved_and_reached_through_indices(client):
    unused = np.full((2, 7), 50)
    vertices = np.c_[CORNERS, np.zeros(4), np.tile([2, 1, 0], (4, 1))]
    client.send("buffer.create", id=21, kind="vertex", data=f32(np.r_[unused, vertices]))
    client.send("buffer.create", id=22, kind="index", data=u16(TWO_TRIANGLES))
    layout = {"position": attribute(21, stride=28)}
    layout["morph_position"] = attribute(21, offset=16, stride=28)
    indices = {"buffer": 22, "format": "u16"}
    client.send("mesh.create", id=MESH, vertices=layout, indices=indices, base_vertex=2)
    client.send("node.create", id=NODE, mesh=MESH, morph_weights=f32([1]))
    assert_squares(show(client), {NODE: (2, 1)})
    assert client.call("raycast", origin=[2.2, 1, 5], direction=[0, 0, -1])["id"] == NODE


@pytest.mark.conformance
def test_nodes_with_their_own_weights_share_a_draw_call(client):
    add_slider(client)
    places = {1: (2, 2), 2: (-2, 1), 3: (0, -3), 4: (3, 0)}
    for id, (x, y) in places.items():
        client.send("node.create", id=id, mesh=MESH, morph_weights=f32([x, y] if y else [x]))
    picture = show(client)
    assert_squares(picture, places)
    assert picture.stats["draw_calls"] == 1


@pytest.mark.conformance
def test_weights_can_be_changed_and_reset_with_no_upload(client):
    add_slider(client)
    client.send("node.create", id=NODE, mesh=MESH, morph_weights=f32([1, 1]))
    show(client)
    for weights, place in [(f32([-2, 3]), (-2, 3)), (f32([2]), (2, 0)), (None, (0, 0))]:
        client.send("node.update", id=NODE, morph_weights=weights)
        picture = show(client)
        assert_squares(picture, {NODE: place})
        assert picture.stats["uploaded_bytes"] == 0


def test_bounds_culling_and_queries_follow_the_weights(client):
    add_slider(client)
    client.send("node.create", id=NODE, mesh=MESH, position=[50, 0, 0])
    assert show(client).stats["objects_drawn"] == 0
    client.send("node.update", id=NODE, morph_weights=f32([-48, 1]))
    picture = show(client)
    assert_squares(picture, {NODE: (2, 1)})
    assert_same(picture, look(client, culling="none"))
    assert_bounds_fit(client, NODE, CORNERS + np.array([2, 1, 0]))
    assert rows(client.call("query.box", min=[1, 0, -1], max=[3, 2, 1]), "ids") == [NODE]
    row, column = at(2.2, 1)
    assert client.call("pick", x=column, y=row, **ABOVE.request)["id"] == NODE
    assert client.call("raycast", origin=[50, 0.2, 5], direction=[0, 0, -1]) is None


@pytest.mark.conformance
def test_a_rewritten_target_moves_the_picture_and_the_bounds(client):
    add_slider(client)
    client.send("node.create", id=NODE, mesh=MESH, position=[50, 0, 0], morph_weights=f32([1]))
    assert_squares(show(client), {})
    client.send("buffer.update", id=MESH + 2, data=f32([[[-52, 0, 0], [0, 0, 0]]] * 6))
    assert_squares(show(client), {NODE: (-2, 0)})


@pytest.mark.conformance
def test_the_shadow_follows_the_weights(scene):
    add_slider(scene)
    add_square(scene, GROUND, scale=12, skin=None)
    scene.send("node.create", id=NODE, mesh=MESH, position=[-2, 0, 2], morph_weights=f32([0, 2]))
    scene.send("light.create", id=SUN, direction=[1, 0, -1])
    picture = show(scene)
    assert picture.color[at(0, 2)][0] == 0 < picture.color[at(0, 0)][0]


@pytest.mark.parametrize(
    ("interpolation", "values", "place"),
    [
        ("step", [[1, -2], [3, 2]], (1, -2)),
        ("linear", [[1, -2], [3, 2]], (2, 0)),
        # Halfway, a slope going out adds an eighth of itself for each second between the keys.
        ("cubic", [[9, 9], [1, -2], [4, 0], [0, 8], [3, 2], [9, 9]], (3, -2)),
    ],
)
def test_a_clip_sets_the_weights_until_it_is_stopped(client, interpolation, values, place):
    add_slider(client)
    client.send("node.create", id=NODE, mesh=MESH)
    keys = channel(NODE, "morph_weights", [0, 2], values, interpolation=interpolation)
    client.send("clip.create", id=CLIP, channels=[keys])
    client.send("animation.play", id=NODE, clip=CLIP, time=1)
    assert_squares(show(client), {NODE: place})
    client.send("animation.stop", id=NODE)
    assert_squares(show(client), {NODE: (0, 0)})


def test_a_clips_weights_mix_with_the_nodes_own(client):
    add_slider(client)
    client.send("node.create", id=NODE, mesh=MESH, morph_weights=f32([-2, 2]))
    client.send("clip.create", id=CLIP, channels=[channel(NODE, "morph_weights", [0], [2, 6])])
    client.send("animation.play", id=NODE, clip=CLIP, weight=0.25)
    assert_squares(show(client), {NODE: (-1, 3)})


def test_a_clips_weights_for_targets_that_a_mesh_lacks_do_nothing(scene):
    add_slider(scene)
    scene.send("node.create", id=NODE, mesh=MESH)
    add_square(scene, GROUND, x=-2)
    keys = [channel(id, "morph_weights", [0], [2, 0, 5, 5, 5, 5]) for id in [NODE, GROUND]]
    scene.send("clip.create", id=CLIP, channels=keys)
    scene.send("animation.play", id=NODE, clip=CLIP)
    assert_squares(show(scene), {NODE: (2, 0), GROUND: (-2, 0)})


def test_bad_weights_are_refused(client):
    add_slider(client)
    client.send("node.create", id=NODE, mesh=MESH, morph_weights=f32([2]))
    for words, weights in [("morph_weights", f32([np.nan])), ("2 morph targets", f32([1, 1, 1]))]:
        assert_refused(client, "bad_argument", words, "node.update", id=NODE, morph_weights=weights)
    assert_squares(look(client), {NODE: (2, 0)})


@pytest.mark.parametrize("step", [1, -1], ids=["instances first", "weights first"])
def test_a_node_cannot_have_both_instances_and_weights(client, step):
    add_slider(client)
    client.send("instances.create", id=SET, count=1)
    first, second = [{"instances": SET}, {"morph_weights": f32([2])}][::step]
    client.send("node.create", id=NODE, mesh=MESH, **first)
    assert_refused(client, "bad_argument", "instances", "node.update", id=NODE, **second)


@pytest.mark.parametrize(
    ("code", "words", "targets", "fields"),
    [
        ("bad_argument", "morph_position", {"morph_position": attribute(21, "u8x4")}, {}),
        ("bad_argument", "morph_position", {"morph_normal": attribute(21)}, {}),
        ("limit", "morphs", {"morph_position": attribute(21)}, {"morphs": 1 << 40}),
        ("out_of_range", "count 6", {"morph_position": attribute(21)}, {"morphs": 2, "count": 6}),
    ],
)
def test_bad_targets_are_refused(client, code, words, targets, fields):
    client.send("buffer.create", id=21, kind="vertex", data=f32(SIX_CORNERS))
    vertices = {"position": attribute(21)} | targets
    assert_refused(client, code, words, "mesh.create", id=MESH, vertices=vertices, **fields)
