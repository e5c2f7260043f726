"""Clips move nodes by their keys, from their client's clock alone."""

import numpy as np
import pytest

from harness import f32, u32
from motion import (
    assert_place,
    assert_position,
    assert_refused,
    channel,
    column_major,
    place_of,
)
from reference import quaternion, transform
from scenes import add_square, assert_bounds, assert_squares, show

PLAYER, NODE, CHILD, OTHER_PLAYER = 1, 2, 3, 4
EAST, NORTH, UPWARD, SPIN, CLIP = range(10, 15)
Z = [0, 0, 1]
REST = [0, 0, -4]


@pytest.fixture
def stage(scene):
    """NODE lies at REST. Three clips take it 10 m in 10 s, and SPIN turns it 120 degrees."""
    scene.send("node.create", id=PLAYER)
    add_square(scene, NODE, *REST, parent=PLAYER)
    for id, end in zip([EAST, NORTH, UPWARD], 10 * np.eye(3), strict=True):
        keys = channel(NODE, "position", [0, 10], [[0, 0, 0], end])
        scene.send("clip.create", id=id, channels=[keys])
    turns = [quaternion(Z, 0), quaternion(Z, 120)]
    scene.send("clip.create", id=SPIN, channels=[channel(NODE, "rotation_xyzw", [0, 10], turns)])
    scene.commit()
    return scene


def tell(client, at, command, **fields):
    client.send(f"animation.{command}", id=PLAYER, **fields)
    client.commit(time=at)


def play(client, clip, at=0, **fields):
    tell(client, at, "play", clip=clip, **fields)


def play_keys(client, *keys, **fields):
    client.send("clip.create", id=CLIP, channels=[channel(NODE, *keys, **fields)], duration=100)
    play(client, CLIP)


def assert_path(client, path):
    """NODE is at each {time: position}."""
    for time, position in path.items():
        client.commit(time=time)
        assert_position(client, NODE, position)


def assert_eastings(client, path):
    assert_path(client, {time: [x, 0, 0] for time, x in path.items()})


# ---- Keys ----


@pytest.mark.parametrize(
    ("interpolation", "path"),
    [
        ("step", {0: 2, 1: 2, 1.9: 2, 2: 6, 5.9: 6, 6: -2, 50: -2}),
        ("linear", {0: 2, 1: 2, 1.25: 3, 2: 6, 5: 0, 6: -2, 50: -2}),
    ],
)
def test_keys_are_stepped_or_joined_and_the_outer_ones_hold(stage, interpolation, path):
    values = [[2, 0, 0], [6, 0, 0], [-2, 0, 0]]
    play_keys(stage, "position", [1, 2, 6], values, interpolation=interpolation)
    assert_eastings(stage, path)


def test_two_keys_at_one_time_make_a_jump(stage):
    play_keys(stage, "position", [0, 1, 1, 2], [[x, 0, 0] for x in [0, 1, 5, 7]])
    assert_eastings(stage, {0.5: 0.5, 1: 5, 1.5: 6})


def test_cubic_keys_with_a_cubics_slopes_follow_that_cubic(stage):
    curve, times = np.polynomial.Polynomial([1, -2, 0.5, 0.25]), [0, 0.5, 3]
    slope = curve.deriv()
    keys = [[[x, 0, 0] for x in [slope(t), curve(t), slope(t)]] for t in times]
    play_keys(stage, "position", times, keys, interpolation="cubic")
    assert_eastings(stage, {time: curve(min(time, 3)) for time in [0, 0.2, 0.5, 1, 2.7, 3, 9]})


def test_cubic_rotations_are_joined_by_component_and_normalised(stage):
    still = [0, 0, 0, 0]
    keys = [[still, [0, 0, 0, 1], [0, 0, 4, 0]], [still, [0, 0, 1, 0], still]]
    play_keys(stage, "rotation_xyzw", [0, 1], keys, interpolation="cubic")
    stage.commit(time=0.5)
    degrees = 2 * np.degrees(np.arctan2(0.5 + 4 / 8, 0.5))
    assert_place(stage, NODE, transform(REST, Z, degrees))


@pytest.mark.parametrize("length", [1, -1, 3])
def test_rotations_take_the_shorter_arc_at_a_steady_rate(stage, length):
    axis = [1, 2, 2]
    end = np.multiply(quaternion(axis, 170), length)
    play_keys(stage, "rotation_xyzw", [0, 4], [quaternion(axis, 10), end])
    for time in [0, 1, 2, 3.5]:
        stage.commit(time=time)
        assert_place(stage, NODE, transform(REST, axis, 10 + 40 * time))


def test_a_clip_keeps_the_properties_that_it_does_not_set(stage):
    stage.send("node.update", id=NODE, matrix=column_major(transform([1, 2, 3], [1, 0, 0], 30)))
    play_keys(stage, "scale", [0, 2], [[1, 1, 1], [3, 5, -7]])
    stage.commit(time=1)
    assert_place(stage, NODE, transform([1, 2, 3], [1, 0, 0], 30, [2, 3, -3]))


def test_children_pictures_bounds_and_rays_follow_a_clip(stage):
    add_square(stage, CHILD, y=2, parent=NODE)
    play(stage, EAST)
    for time in [3, 1]:
        stage.commit(time=time)
        assert_squares(show(stage), {NODE: (time, 0), CHILD: (time, 2)})
        assert_bounds(stage, [time - 0.5, -0.5, 0], [time + 0.5, 2.5, 0], node=PLAYER)
        assert stage.call("raycast", origin=[time, 2.2, 5], direction=[0, 0, -1])["id"] == CHILD


# ---- Time ----


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({}, {100: 0, 103: 3, 112: 2, 1e9 + 4: 4, 97: 7, 101: 1}),
        ({"time": 4, "speed": 2}, {100: 4, 101: 6, 104: 2, 99: 2}),
        ({"loop": False}, {103: 3, 150: 10, 90: 0, 105: 5}),
        ({"speed": -1}, {101: 9, 113: 7}),
        ({"speed": -2, "time": 10, "loop": False}, {100: 10, 101: 8, 120: 0}),
        ({"speed": 0, "time": 6}, {100: 6, 200: 6}),
    ],
    ids=["looping", "faster", "once", "backwards", "backwards once", "paused"],
)
def test_a_clip_runs_from_the_commit_that_plays_it(stage, fields, path):
    play(stage, EAST, at=100, **fields)
    assert_eastings(stage, path)


@pytest.mark.parametrize(("duration", "path"), [(4, {3: 3, 5: 1}), (20, {15: 10, 22: 2})])
def test_a_duration_sets_where_the_clip_loops(stage, duration, path):
    keys = channel(NODE, "position", [0, 10], [[0, 0, 0], [10, 0, 0]])
    stage.send("clip.create", id=CLIP, channels=[keys], duration=duration)
    play(stage, CLIP)
    assert_eastings(stage, path)


def test_a_clip_of_one_key_holds_it(stage):
    stage.send("clip.create", id=CLIP, channels=[channel(NODE, "position", [0], [7, 0, 0])])
    play(stage, CLIP)
    assert_eastings(stage, {0: 7, 3: 7, -3: 7})


def test_an_update_goes_on_from_where_the_clip_is(stage):
    play(stage, EAST)
    tell(stage, 13, "update", speed=2)
    assert_eastings(stage, {13: 3, 14: 5})
    tell(stage, 15, "update", loop=False)
    assert_eastings(stage, {15: 7, 30: 10})
    tell(stage, 30, "update", speed=-1)
    assert_eastings(stage, {30: 10, 31: 9})
    tell(stage, 32, "update", time=5)
    assert_eastings(stage, {32: 5, 33: 4})


def test_a_clip_runs_on_its_own_clients_clock(join):
    owner, other = join(), join()
    owner.send("node.create", id=NODE, name="cart")
    keys = channel(NODE, "position", [0, 10], [[0, 0, 0], [10, 0, 0]])
    owner.send("clip.create", id=CLIP, channels=[keys])
    owner.send("animation.play", id=NODE, clip=CLIP)
    owner.commit()
    owner.commit(time=3)
    owner.leave()
    other.commit(time=8)
    assert_position(other, "cart", [3, 0, 0])


# ---- Mixing ----


def test_a_clip_without_a_fade_replaces_the_last_at_once(stage):
    play(stage, EAST)
    play(stage, SPIN, at=5)
    assert_place(stage, NODE, transform(REST))


def test_a_cross_fade_mixes_two_running_clips(stage):
    play(stage, EAST)
    play(stage, NORTH, at=2, fade=4)
    assert_path(stage, {2: [2, 0, 0], 3: [2.25, 0.25, 0], 5: [1.25, 2.25, 0], 7: [0, 5, 0]})


def test_a_fade_begun_during_another_starts_from_their_mix(stage):
    play(stage, EAST)
    play(stage, NORTH, at=2, fade=4)
    play(stage, UPWARD, at=4, fade=4)
    path = {4: [2, 1, 0], 5: [0.75 * 1.25, 0.75 * 2.25, 0.25], 7: [0, 1.25, 2.25], 9: [0, 0, 5]}
    assert_path(stage, path)


def test_a_property_that_one_side_lacks_fades_with_the_nodes_own(stage):
    stage.send("node.update", id=NODE, rotation_xyzw=quaternion(Z, -100))
    play(stage, EAST)
    play(stage, SPIN, at=3, fade=4, time=4)
    stage.commit(time=4)
    assert_place(stage, NODE, transform([3, 0, -1], Z, -100 + 0.25 * 160))


def test_the_first_clip_fades_in_from_the_nodes_own_pose_and_a_stop_fades_out(stage):
    play(stage, EAST, fade=4)
    assert_path(stage, {0: REST, 1: [0.25, 0, -3], 4: [4, 0, 0]})
    tell(stage, 5, "stop", fade=2)
    assert_path(stage, {5: [5, 0, 0], 6: [3, 0, -2], 7: REST, 9: REST})


def test_a_weight_mixes_with_the_nodes_own_pose(stage):
    play(stage, EAST, time=8, weight=0.25)
    assert_position(stage, NODE, [2, 0, -3])
    tell(stage, 0, "update", weight=0)
    assert_position(stage, NODE, REST)


def test_higher_layers_lie_over_lower_ones_whichever_began_first(stage):
    play(stage, NORTH, layer=200, time=8, weight=0.5)
    play(stage, EAST, layer=3, time=4)
    play(stage, SPIN, layer=7, time=5)
    assert_place(stage, NODE, transform([2, 4, 0], Z, 60))
    tell(stage, 0, "stop", layer=3)
    assert_place(stage, NODE, transform([0, 4, -2], Z, 60))
    tell(stage, 0, "update", layer=7, time=2.5)
    assert_place(stage, NODE, transform([0, 4, -2], Z, 30))
    tell(stage, 0, "stop")
    assert_place(stage, NODE, transform(REST))


@pytest.mark.parametrize("seed", range(6))
def test_the_pose_never_depends_on_whether_anyone_looked(server, seed):
    rng = np.random.default_rng(seed)
    with server.connect(private=True) as watched, server.connect(private=True) as unseen:

        def both(command, **fields):
            watched.send(command, **fields)
            unseen.send(command, **fields)

        both("node.create", id=NODE, position=REST)
        moves, turns, grows = ("position", 3), ("rotation_xyzw", 4), ("scale", 3)
        for id, properties in enumerate([[moves], [turns], [moves, turns], [grows, moves]], 10):
            keys = [
                channel(NODE, name, [0, 1, 3], rng.normal(size=(3, width)))
                for name, width in properties
            ]
            both("clip.create", id=id, channels=keys)
        clock = 0
        for step in range(60):
            layer, fade = int(rng.integers(2)), rng.choice([0, 0.5, 3])
            clip, weight = int(rng.integers(10, 14)), rng.uniform(0.3, 1)
            command, fields = [
                ("animation.play", {"clip": clip, "layer": layer, "fade": fade, "weight": weight}),
                ("animation.update", {"layer": layer, "speed": rng.uniform(-2, 2)}),
                ("animation.stop", {"layer": layer, "fade": fade}),
                ("node.update", {"position": rng.normal(size=3).tolist()}),
                ("node.update", {"animated": bool(rng.integers(4))}),
            ][rng.choice(5, p=[0.4, 0.2, 0.1, 0.2, 0.1])]
            both(command, id=NODE, **fields)
            for tick in rng.uniform(-1.5, 2, 2):
                clock += tick
                both("commit", time=clock)
                seen = place_of(watched, NODE)
            if step % 6 == 5:
                np.testing.assert_array_equal(place_of(unseen, NODE), seen)


# ---- The client's own pose ----


def test_updates_to_an_animated_node_show_once_the_clip_stops(stage):
    play(stage, EAST, time=2)
    stage.send("node.update", id=NODE, position=[1, 1, 1], scale=2)
    stage.commit()
    assert_place(stage, NODE, transform([2, 0, 0], scale=2))
    stage.send("node.poses", ids=u32([NODE]), position=f32([3, 3, 3]))
    assert_eastings(stage, {0: 2, 1: 3})
    tell(stage, 1, "stop")
    assert_place(stage, NODE, transform([3, 3, 3], scale=2))


def test_clips_leave_alone_a_node_that_is_not_animated(stage):
    play(stage, EAST, time=2)
    assert_position(stage, NODE, [2, 0, 0])
    stage.send("node.update", id=NODE, animated=False)
    assert_path(stage, {0: REST, 1: REST})
    stage.send("node.update", id=NODE, animated=True)
    assert_eastings(stage, {1: 3})


def test_only_one_playing_node_moves_a_node(stage):
    stage.send("node.create", id=OTHER_PLAYER)
    play(stage, EAST, time=2)
    assert_refused(
        stage, "bad_argument", "clips on node 1", "animation.play", id=OTHER_PLAYER, clip=NORTH
    )
    assert_position(stage, NODE, [2, 0, 0])
    stage.send("animation.stop", id=PLAYER)
    stage.send("animation.play", id=OTHER_PLAYER, clip=NORTH, time=3)
    assert_path(stage, {0: [0, 3, 0]})


# ---- Ends ----


def test_a_destroyed_clip_plays_on(stage):
    play(stage, EAST)
    stage.send("destroy", id=EAST)
    assert_eastings(stage, {3: 3})
    assert_refused(stage, "unknown_id", "clip", "animation.play", id=PLAYER, clip=EAST)


def test_a_clip_goes_on_without_a_destroyed_node_and_spares_the_heir_to_its_id(stage):
    stage.send("node.create", id=CHILD)
    keys = [channel(id, "position", [0, 10], [[0, 0, 0], [10, 0, 0]]) for id in [CHILD, NODE]]
    stage.send("clip.create", id=CLIP, channels=keys)
    play(stage, CLIP)
    stage.send("destroy", id=CHILD)
    stage.send("node.create", id=CHILD)
    assert_eastings(stage, {3: 3})
    play(stage, CLIP, at=3, time=5)
    assert_position(stage, NODE, [5, 0, 0])
    assert_position(stage, CHILD, [0, 0, 0])


def test_destroying_the_playing_node_gives_back_what_it_moved(stage):
    stage.send("node.update", id=NODE, parent=None)
    play(stage, EAST, time=2)
    assert_position(stage, NODE, [2, 0, 0])
    stage.send("destroy", id=PLAYER)
    assert_path(stage, {0: REST})


# ---- Refusals ----


@pytest.mark.parametrize(
    ("code", "words", "keys"),
    [
        ("unknown_id", "99", channel(99, "position", [0], [1, 2, 3])),
        ("bad_argument", "property", channel(NODE, "color", [0], [1, 2, 3])),
        ("bad_argument", "times", channel(NODE, "position", [1, 0], [[1, 2, 3]] * 2)),
        ("bad_argument", "times", channel(NODE, "position", [], [])),
        ("bad_argument", "times", channel(NODE, "position", [np.nan], [1, 2, 3])),
        ("bad_argument", "values", channel(NODE, "position", [0, 1], [1, 2, 3])),
        ("bad_argument", "values", channel(NODE, "position", [0], [1, 2, np.inf])),
        ("bad_argument", "values", channel(NODE, "scale", [0], [1, 2, 3], interpolation="cubic")),
        ("bad_argument", "values", channel(NODE, "rotation_xyzw", [0], [0, 0, 0, 0])),
        ("bad_argument", "values", channel(NODE, "morph_weights", [0, 1], [1, 2, 3])),
    ],
)
def test_a_clip_with_a_bad_channel_is_refused_whole(stage, code, words, keys):
    good = channel(PLAYER, "position", [0], [1, 2, 3])
    assert_refused(stage, code, words, "clip.create", id=CLIP, channels=[good, keys])
    stage.send("clip.create", id=CLIP, channels=[good])
    stage.commit()


@pytest.mark.parametrize(
    ("code", "words", "command", "fields"),
    [
        ("unknown_id", "99", "play", {"id": 99, "clip": NORTH}),
        ("unknown_id", "99", "play", {"clip": 99}),
        ("bad_argument", "weight", "play", {"clip": NORTH, "weight": 2}),
        ("bad_argument", "fade", "play", {"clip": NORTH, "fade": -1}),
        ("bad_argument", "layer", "play", {"clip": NORTH, "layer": 256}),
        ("bad_argument", "no copy", "play", {}),
        ("bad_argument", "layer", "update", {"layer": 1, "speed": 2}),
        ("bad_argument", "speed", "update", {"speed": float("nan")}),
    ],
)
def test_a_refused_command_leaves_the_clip_running(stage, code, words, command, fields):
    play(stage, EAST)
    assert_refused(stage, code, words, f"animation.{command}", **{"id": PLAYER} | fields)
    assert_eastings(stage, {3: 3})
