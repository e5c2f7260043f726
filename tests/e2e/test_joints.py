"""Joints turn or slide nodes from their own pose, by values that come as columns."""

import numpy as np
import pytest

from harness import f64, u32
from motion import Script, assert_place, assert_position, assert_refused, channel, column_major
from reference import quaternion, transform
from scenes import add_square, assert_squares, show

HINGE, SLIDE, FOLLOWER, PLAIN, CLIP, PREFAB, LEFT, RIGHT = range(1, 9)
X, Z = [1, 0, 0], [0, 0, 1]
SLIDING = {"kind": "prismatic", "axis": X}


def set_joints(client, values):
    client.send("joints.update", ids=u32(list(values)), value=f64(list(values.values())))
    client.commit()


def test_a_chain_of_joints_moves_after_each_nodes_own_pose(client):
    shoulder, wrist = transform([1, 2, 3], [1, 1, 0], 50), transform([0, 2, 0], Z, 90)
    client.send("node.create", id=HINGE, matrix=column_major(shoulder), joint={"axis": [0, 3, 4]})
    slide = {"kind": "prismatic", "axis": [2, 0, 0]}
    client.send("node.create", id=SLIDE, parent=HINGE, matrix=column_major(wrist), joint=slide)
    client.commit()
    assert_place(client, SLIDE, shoulder @ wrist)
    for degrees, metres in [(30, 0.5), (-400, -2)]:
        set_joints(client, {SLIDE: metres, HINGE: np.radians(degrees)})
        turn = transform(axis=[0, 3, 4], degrees=degrees)
        assert_place(client, SLIDE, shoulder @ turn @ wrist @ transform([metres, 0, 0]))


def test_the_picture_follows_a_joint_even_past_its_range(scene):
    scene.send("node.create", id=HINGE, joint={"min": -0.1, "max": 0.1})
    add_square(scene, PLAIN, x=2, parent=HINGE)
    assert_squares(show(scene), {PLAIN: (2, 0)})
    set_joints(scene, {HINGE: np.pi / 2})
    assert_squares(show(scene), {PLAIN: (0, 2)})


def test_a_joint_keeps_its_value_when_the_node_moves_and_goes_when_reset(client):
    client.send("node.create", id=SLIDE, joint=SLIDING)
    set_joints(client, {SLIDE: 2})
    client.send("node.update", id=SLIDE, position=[0, 0, 1], rotation_xyzw=quaternion(Z, 90))
    client.commit()
    assert_position(client, SLIDE, [0, 2, 1])
    client.send("node.update", id=SLIDE, joint=None)
    client.commit()
    assert_position(client, SLIDE, [0, 0, 1])


def test_a_joint_moves_after_the_animated_pose(client):
    client.send("node.create", id=SLIDE, joint=SLIDING)
    keys = channel(SLIDE, "rotation_xyzw", [0, 2], [quaternion(Z, 0), quaternion(Z, 120)])
    client.send("clip.create", id=CLIP, channels=[keys])
    client.send("animation.play", id=SLIDE, clip=CLIP, time=1.5)
    set_joints(client, {SLIDE: 2})
    assert_position(client, SLIDE, [0, 2, 0])
    client.send("animation.stop", id=SLIDE)
    client.commit()
    assert_position(client, SLIDE, [2, 0, 0])


def test_mimic_joints_follow_their_leader_and_each_other(client):
    client.send("node.create", id=HINGE, joint={})
    follows = {"mimics": HINGE, "multiplier": -2, "offset": 0.5}
    client.send("node.create", id=SLIDE, joint=SLIDING | follows)
    client.send("node.create", id=FOLLOWER, joint=SLIDING | {"mimics": SLIDE, "offset": 10})
    client.commit()
    assert_position(client, FOLLOWER, [10.5, 0, 0])
    set_joints(client, {HINGE: 1.5})
    assert_position(client, SLIDE, [-2.5, 0, 0])
    assert_position(client, FOLLOWER, [7.5, 0, 0])


@pytest.mark.parametrize("gone", [SLIDE, FOLLOWER], ids=["leader", "follower"])
def test_either_of_two_linked_joints_may_be_destroyed(client, gone):
    client.send("node.create", id=SLIDE, joint=SLIDING)
    client.send("node.create", id=FOLLOWER, joint=SLIDING | {"mimics": SLIDE})
    client.send("destroy", id=gone)
    client.send("node.create", id=gone, joint=SLIDING)
    set_joints(client, {SLIDE: 2})
    assert_position(client, SLIDE, [2, 0, 0])
    assert_position(client, FOLLOWER, [0, 0, 0])


def test_joints_cannot_mimic_in_a_circle_or_a_node_without_one(client):
    client.send("node.create", id=PLAIN)
    client.send("node.create", id=SLIDE, joint=SLIDING)
    client.send("node.create", id=FOLLOWER, joint=SLIDING | {"mimics": SLIDE})
    for leader in SLIDE, FOLLOWER, PLAIN:
        joint = {"mimics": leader}
        assert_refused(client, "bad_argument", "mimics", "node.update", id=SLIDE, joint=joint)
    assert_refused(client, "bad_argument", "axis", "node.update", id=SLIDE, joint={"axis": [0] * 3})
    set_joints(client, {SLIDE: 2})
    assert_position(client, FOLLOWER, [2, 0, 0])


# ---- In copies ----


@pytest.fixture
def robots(client):
    """Two copies, `left` and `right`, of a lift with two fingers of which one mimics the other."""
    script = Script()
    script.send("node.create", id=1, name="lift")
    script.send("node.create", id=2, name="thumb", parent=1)
    script.send("node.create", id=3, name="finger", parent=1)
    script.send("node.update", id=2, joint=SLIDING | {"name": "grip", "min": 0, "max": 0.5})
    script.send("node.update", id=3, joint=SLIDING | {"mimics": 2, "multiplier": -1})
    script.send("node.update", id=1, joint={"name": "height", "kind": "prismatic"})
    client.send("prefab.create", id=PREFAB, data=script.data)
    client.send("node.create", id=LEFT, name="left", prefab=PREFAB)
    client.send("node.create", id=RIGHT, name="right", prefab=PREFAB)
    client.send("node.create", id=PLAIN)
    client.commit()
    return client


def assert_robot(client, name, grip, height):
    assert_position(client, f"{name}/lift/thumb", [grip, 0, height])
    assert_position(client, f"{name}/lift/finger", [-grip, 0, height])


def test_a_prefab_lists_its_joints_in_the_order_given_without_the_mimics(robots):
    grip, height = robots.call("prefab.describe", id=PREFAB)["joints"]
    wanted = {"name": "grip", "kind": "prismatic", "axis": X, "min": 0, "max": 0.5}
    assert {key: grip[key] for key in wanted} == wanted
    assert height["name"] == "height"
    assert height.keys().isdisjoint({"min", "max"})


def test_one_column_sets_a_copys_joints_in_order(robots):
    robots.send("joints.update", node=LEFT, value=f64([0.25, 3]))
    robots.commit()
    assert_robot(robots, "left", 0.25, 3)
    assert_robot(robots, "right", 0, 0)
    robots.send("joints.update", node=LEFT, index=u32([1]), value=f64([4]))
    robots.commit()
    assert_robot(robots, "left", 0.25, 4)


def test_one_command_sets_the_joints_of_many_copies(robots):
    ids, index = u32([RIGHT, LEFT, RIGHT]), u32([1, 0, 0])
    robots.send("joints.update", ids=ids, index=index, value=f64([2, 0.1, 0.3]))
    robots.commit()
    assert_robot(robots, "left", 0.1, 0)
    assert_robot(robots, "right", 0.3, 2)


def test_a_bound_link_takes_its_value_by_id(robots):
    robots.send("node.bind", id=SLIDE, node=RIGHT, name="thumb")
    set_joints(robots, {SLIDE: 0.4})
    assert_robot(robots, "right", 0.4, 0)


@pytest.mark.parametrize(
    ("code", "words", "fields"),
    [
        ("out_of_range", "has 2 joints", {"node": LEFT, "value": f64([1, 1, 1])}),
        ("out_of_range", "has 2 joints", {"node": LEFT, "index": u32([0, 2])}),
        ("unknown_id", "99", {"ids": u32([LEFT, 99]), "index": u32([0, 0])}),
        ("bad_argument", "joint", {"ids": u32([LEFT, PLAIN])}),
        ("bad_argument", "rows", {"ids": u32([LEFT]), "index": u32([0])}),
        ("bad_argument", "ids", {}),
        ("bad_argument", "ids", {"node": LEFT, "ids": u32([LEFT, LEFT]), "index": u32([0, 1])}),
        ("bad_argument", "value", {"node": LEFT, "value": f64([1, np.nan])}),
    ],
)
def test_a_refused_update_sets_none_of_its_rows(robots, code, words, fields):
    assert_refused(robots, code, words, "joints.update", **{"value": f64([1, 1])} | fields)
    assert_robot(robots, "left", 0, 0)


@pytest.mark.parametrize("name", ["", "a", "abc", "abcd"])
def test_a_short_name_comes_back_with_nothing_after_it(client, name):
    model = Script()
    model.send("node.create", id=HINGE, joint={"name": name, "min": 1})
    client.send("prefab.create", id=PREFAB, data=model.data)
    client.commit()
    (joint,) = client.call("prefab.describe", id=PREFAB)["joints"]
    assert joint["name"] == name
