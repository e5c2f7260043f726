"""A prefab is uploaded once and placed many times, and each copy has a pose of its own."""

import msgpack
import numpy as np
import pytest

from harness import f32, notification, u32
from motion import Script, add_posable_mesh, assert_position, assert_refused, channel, skeleton
from reference import transform
from scenes import (
    CORNERS,
    SIX_CORNERS,
    SQUARE,
    SQUARE_VERTICES,
    TWO_TRIANGLES,
    add_mesh,
    add_square,
    add_texture,
    assert_near,
    assert_plane,
    assert_squares,
    at,
    attribute,
    furnish,
    look,
    show,
    square,
)

PREFAB, FIRST, SECOND, BOUND, OTHER, CLIP = 1, 10, 20, 30, 31, 32


def cart():
    """Two squares: the body, and 2 m north of it a lamp that has a label of its own."""
    script = furnish(Script())
    add_square(script, 1, name="body", color=[1, 1, 0])
    add_square(script, 2, y=2, name="lamp", parent=1, label=3)
    return script


def puppet():
    """A square on a bone, which `east` and `north` each take 4 m in 4 s."""
    script = Script()
    attributes = {"position": SIX_CORNERS, "bones": [[0] * 4] * 6, "weights": [[1, 0, 0, 0]] * 6}
    add_posable_mesh(script, 10, attributes)
    script.send("node.create", id=1, name="body", mesh=10)
    script.send("node.create", id=2, name="hips", position=[0, 0, 1])
    script.send("node.create", id=3, name="bone", parent=2)
    script.send("node.update", id=1, skeleton=skeleton([3], [transform([0, 0, -1])]))
    for id, name, end in [(4, "east", [4, 0, 0]), (5, "north", [0, 4, 0])]:
        keys = channel(3, "position", [0, 4], [[0, 0, 0], end])
        script.send("clip.create", id=id, name=name, channels=[keys])
    return script


def place_two(client, script, **fields):
    """FIRST lies 2 m west of the origin, and SECOND 2 m east."""
    client.send("prefab.create", id=PREFAB, data=script.data)
    client.send("node.create", id=FIRST, name="first", prefab=PREFAB, position=[-2, 0, 0], **fields)
    client.send("node.create", id=SECOND, name="second", prefab=PREFAB, position=[2, 0, 0])
    client.commit()
    return client


@pytest.fixture
def carts(client):
    return place_two(client, cart())


@pytest.fixture
def puppets(client):
    return place_two(client, puppet())


# ---- Copies ----


def test_a_prefab_shows_nothing_until_it_is_placed(client):
    client.send("prefab.create", id=PREFAB, data=cart().data)
    assert show(client).labels == set()
    assert client.call("node.find", path="body") is None
    assert client.call("node.bounds") is None


def test_copies_add_their_parts_labels_to_their_own(carts):
    places = {FIRST: (-2, 0), FIRST + 3: (-2, 2), SECOND: (2, 0), SECOND + 3: (2, 2)}
    assert_squares(look(carts), places)
    carts.send("node.update", id=SECOND, label=500)
    assert show(carts).labels == {FIRST, FIRST + 3, 500, 503}
    hit = carts.call("raycast", origin=[2.2, 2, 5], direction=[0, 0, -1])
    assert (hit["label"], hit["id"]) == (503, SECOND)


def test_without_part_labels_a_copy_has_one_label(client):
    place_two(client, cart(), part_labels=False)
    assert (look(client).label[square(-2, 0) | square(-2, 2)] == FIRST).all()


def test_a_copys_colour_tints_all_its_parts(client):
    place_two(client, cart(), color=[0.5, 1, 1])
    colors = look(client).color[..., :3]
    assert_near(
        [colors[at(-2, 0)], colors[at(-2, 2)], colors[at(2, 2)]],
        [[128, 255, 0], [128, 255, 255], [255, 255, 255]],
    )
    client.send("node.update", id=FIRST, color=[1, 0, 1])
    assert show(client).color[at(-2, 0)].tolist() == [255, 0, 0, 255]


def test_a_prefab_brings_its_textures_instances_and_levels_of_detail(client):
    script = furnish(Script())
    add_texture(script, 1, [[[10, 20, 30, 255]]])
    script.send("skin.create", id=2, lit=False, stages=[{"texture": 1}])
    script.send("instances.create", id=3, position=f32([[0, -2, 0], [0, 2, 0]]))
    script.send("lod.create", id=4, max_distance=5)
    add_mesh(script, 10, {"position": CORNERS[TWO_TRIANGLES], "uv0": np.zeros((6, 2))})
    add_square(script, 5, mesh=10, skin=2, instances=3)
    add_square(script, 6, lod=4)
    picture = look(place_two(client, script))
    squares = sum(square(x, y) for x in [-2, 2] for y in [-2, 2]) > 0
    assert_plane(picture.color, [([10, 20, 30, 255], squares)], [0, 0, 0, 255])


def test_a_prefabs_ids_are_its_own(scene):
    add_square(scene, 2, y=-2)
    place_two(scene, cart())
    scene.send("destroy", id=SQUARE)
    scene.send("node.update", id=2, position=[0, -3, 0])
    picture = show(scene)
    assert picture.labels == {2, FIRST, FIRST + 3, SECOND, SECOND + 3}
    assert (picture.label[at(0, -3)], picture.label[at(2, 2)]) == (2, SECOND + 3)


def test_a_copy_can_be_drawn_for_one_frame(client):
    client.send("prefab.create", id=PREFAB, data=cart().data)
    client.send("draw", prefab=PREFAB, position=[1, 0, 0], label=7)
    assert_squares(show(client), {7: (1, 0), 10: (1, 2)})
    assert show(client).labels == set()


def test_a_prefab_and_its_copies_describe_it(puppets, twin):
    contents = puppets.call("prefab.describe", id=PREFAB)
    clips = [{"name": "east", "duration": 4}, {"name": "north", "duration": 4}]
    assert contents == {"nodes": 3, "labels": 0, "clips": clips, "joints": []}
    assert puppets.call("prefab.describe", id=FIRST) == contents
    assert place_two(twin, cart()).call("prefab.describe", id=PREFAB)["labels"] == 3
    assert puppets.refusal("prefab.describe", id=99)["code"] == "unknown_id"


# ---- Poses ----


def test_each_copy_plays_its_own_clip_by_name_or_place(puppets):
    puppets.send("animation.play", id=FIRST)
    puppets.send("animation.play", id=SECOND, clip="north", speed=2)
    puppets.commit()
    puppets.commit(time=1)
    assert_squares(look(puppets), {FIRST: (-1, 0), SECOND: (2, 2)})
    puppets.send("animation.play", id=FIRST, index=1, time=3)
    puppets.send("animation.stop", id=SECOND)
    assert_squares(show(puppets), {FIRST: (-2, 3), SECOND: (2, 0)})


def test_many_animated_copies_share_a_draw_call_and_upload_nothing_more(puppets):
    before = look(puppets).stats["gpu_bytes"]
    places = {FIRST: (-2, 0), SECOND: (2, 0)}
    for id in range(100, 107):
        x, time = id - 103, id % 3
        puppets.send("node.create", id=id, prefab=PREFAB, position=[x, 1, 0])
        puppets.send("animation.play", id=id, clip="north", time=time)
        places[id] = (x, 1 + time)
    picture = show(puppets)
    assert_squares(picture, places)
    assert (picture.stats["draw_calls"], picture.stats["uploaded_bytes"]) == (1, 0)
    assert picture.stats["gpu_bytes"] <= before


@pytest.mark.parametrize("name", ["bone", "hips/bone"])
def test_a_bound_bone_is_streamed_by_the_client(puppets, name):
    puppets.send("node.bind", id=BOUND, node=SECOND, name=name)
    for y in [2, -3]:
        puppets.send("node.poses", ids=u32([BOUND]), position=f32([0, y, 0]))
        assert_squares(show(puppets), {FIRST: (-2, 0), SECOND: (2, y)})
    assert puppets.call("node.find", path="second/hips/bone")["id"] == BOUND


def test_a_node_rides_on_an_animated_bone(puppets):
    puppets.send("node.bind", id=BOUND, node=FIRST, name="bone")
    puppets.send("node.create", id=OTHER, parent=BOUND, position=[0, 1, 0])
    puppets.send("animation.play", id=FIRST, clip="east", time=3)
    puppets.commit()
    assert_position(puppets, OTHER, [1, 1, 1])


def test_a_client_takes_a_bone_from_a_playing_clip(puppets):
    puppets.send("animation.play", id=FIRST, clip="east", time=3)
    puppets.send("node.bind", id=BOUND, node=FIRST, name="bone")
    puppets.send("node.update", id=BOUND, animated=False, position=[0, -2, 0])
    assert_squares(show(puppets), {FIRST: (-2, -2), SECOND: (2, 0)})


def test_a_clients_own_clip_moves_a_bound_bone(puppets):
    puppets.send("node.bind", id=BOUND, node=FIRST, name="hips")
    puppets.send("clip.create", id=CLIP, channels=[channel(BOUND, "position", [0], [0, 2, 1])])
    puppets.send("animation.play", id=FIRST, clip="east", time=1)
    puppets.send("animation.play", id=FIRST, clip=CLIP, layer=1)
    assert_squares(show(puppets), {FIRST: (-1, 2), SECOND: (2, 0)})


def test_namesakes_are_bound_oldest_first(client):
    script = Script()
    for id in 1, 2:
        script.send("node.create", id=id, name="wheel", position=[0, id, 0])
    place_two(client, script)
    for id in BOUND, OTHER:
        client.send("node.bind", id=id, node=FIRST, name="wheel")
    client.commit()
    assert_position(client, BOUND, [-2, 1, 0])
    assert_position(client, OTHER, [-2, 2, 0])


# ---- Ends ----


def test_copies_outlive_their_prefab_and_each_other(puppets):
    puppets.send("node.bind", id=BOUND, node=FIRST, name="bone")
    puppets.send("animation.play", id=FIRST)
    puppets.send("destroy", id=PREFAB)
    puppets.send("destroy", id=FIRST)
    puppets.send("animation.play", id=SECOND, clip="north", time=2)
    puppets.send("node.create", id=BOUND)
    assert_squares(show(puppets), {SECOND: (2, 2)})
    puppets.send("destroy", id=SECOND)
    assert_squares(show(puppets), {})


def test_a_copy_plays_on_after_its_bone_is_destroyed(puppets):
    puppets.send("animation.play", id=FIRST, time=1)
    assert_squares(show(puppets), {FIRST: (-1, 0), SECOND: (2, 0)})
    puppets.send("node.bind", id=BOUND, node=FIRST, name="hips")
    puppets.send("destroy", id=BOUND)
    puppets.send("animation.play", id=FIRST, clip="north", fade=2)
    puppets.commit(time=1)
    assert_squares(look(puppets), {FIRST: (-2, 0), SECOND: (2, 0)})


def test_a_part_moved_out_of_a_copy_outlives_it(carts):
    carts.send("node.bind", id=BOUND, node=FIRST, name="lamp")
    carts.send("node.update", id=BOUND, parent=None, label=7)
    for id in FIRST, SECOND, PREFAB:
        carts.send("destroy", id=id)
    assert_squares(show(carts), {7: (0, 2)})


# ---- Refusals ----

BAD_ENDINGS = {
    "unknown id": ("unknown_id", "node.create", notification("node.create", id=9, mesh=OTHER)),
    "id in use": ("id_in_use", "skin.create", notification("skin.create", id=1)),
    "bad field": ("bad_argument", "node.update", notification("node.update", id=1, colour=1)),
    "bad range": (
        "out_of_range",
        "mesh.create",
        notification(
            "mesh.create",
            id=9,
            vertices={"position": attribute(SQUARE_VERTICES)},
            count=9,
        ),
    ),
    "a light": ("bad_argument", "light.create", notification("light.create", id=9)),
    "a commit": ("unsupported", "commit", notification("commit")),
    "a prefab": ("bad_argument", "prefab.create", notification("prefab.create", id=9, data=b"")),
}


@pytest.mark.parametrize(("code", "inner", "ending"), BAD_ENDINGS.values(), ids=BAD_ENDINGS)
def test_a_refused_prefab_creates_nothing_and_names_the_inner_command(client, code, inner, ending):
    client.send("mesh.create", id=OTHER, shape="box")
    client.commit()
    before = client.call("stats")
    assert_refused(client, code, inner, "prefab.create", id=PREFAB, data=cart().data + ending)
    after = client.call("stats")
    assert after["nodes"] == before["nodes"]
    assert after["stored_buffers"] <= before["stored_buffers"]
    assert_refused(client, "unknown_id", "prefab", "node.create", id=FIRST, prefab=PREFAB)
    assert len(look(place_two(client, cart())).labels) == 4


def test_broken_data_is_refused_and_the_connection_lives(client):
    data, rng = puppet().data, np.random.default_rng(1)
    broken = [data[:-1], data[:5], data + b"\xc1", msgpack.packb({"id": 1}), rng.bytes(200)]
    for each in broken:
        client.send("prefab.create", id=PREFAB, data=each)
    errors = client.commit_errors()
    assert [error["command"] for error in errors] == ["prefab.create"] * len(broken)
    assert look(place_two(client, puppet())).labels == {FIRST, SECOND}


@pytest.mark.parametrize(
    ("code", "words", "command", "fields"),
    [
        ("unknown_id", "tail", "node.bind", {"id": BOUND, "node": FIRST, "name": "tail"}),
        ("unknown_id", "one", "node.bind", {"id": BOUND, "node": FIRST, "name": "one"}),
        ("id_in_use", str(SECOND), "node.bind", {"id": SECOND, "node": FIRST, "name": "bone"}),
        ("unknown_id", "west", "animation.play", {"id": FIRST, "clip": "west"}),
        ("out_of_range", "index", "animation.play", {"id": FIRST, "index": 2}),
        ("bad_argument", "index", "animation.play", {"id": FIRST, "index": 0, "clip": "east"}),
        ("bad_argument", "prefab", "node.update", {"id": FIRST, "prefab": PREFAB}),
    ],
)
def test_bad_commands_on_a_copy_are_refused(puppets, code, words, command, fields):
    assert_refused(puppets, code, words, command, **fields)
    assert_squares(look(puppets), {FIRST: (-2, 0), SECOND: (2, 0)})
