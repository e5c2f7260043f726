"""Paths, the tree, world transforms, and nodes that hang under other clients' nodes."""

import numpy as np
import pytest

from harness import f32, rows, u32, wait_until
from reference import quaternion, transform
from scenes import (
    ABOVE,
    SQUARE,
    add_square,
    assert_bounds,
    assert_squares,
    brief,
    furnish,
    look,
    show,
)

NO_ROW = 0xFFFFFFFF
VISIBLE, SHOWN, OWN, CAMERA, MESH, CHILDREN, ORPHAN = (1 << bit for bit in range(7))
DOWN = {"direction": [0, 0, -1]}


def find(client, path):
    return client.call("node.find", path=path)


def tree(client, **fields):
    """A list for each column."""
    result = client.call("node.tree", **fields)
    columns = {name: rows(result, name) for name in ["ids", "parent", "label"]}
    names = result["names"].decode().split("\0")[:-1]
    return columns | {"flags": rows(result, "flags", "u1"), "names": names}


def where(client, node):
    return client.call("node.transform", node=node)


def matrix_of(numbers):
    return np.reshape(numbers, (4, 4)).T


@pytest.fixture
def robot(join):
    """robot (1) > unnamed (2) > arm (3) > hand (4), and robot > eye (5), a camera."""
    client = furnish(join(name="maker"))
    client.send("node.create", id=1, name="robot", position=[1, 0, 0], label=70)
    client.send("node.create", id=2, parent=1)
    client.send("node.create", id=3, parent=2, name="arm", position=[0, 2, 0])
    client.send("camera.create", id=5, parent=1, name="eye", **ABOVE.fields)
    add_square(client, 4, 1, parent=3, name="hand", label=80)
    client.commit()
    return client


@pytest.fixture
def guest(robot, join):
    """Another client, whose tool (1) hangs under the robot's arm and has a tip (2)."""
    client = furnish(join(name="guest"))
    add_square(client, 1, -2, parent="robot/arm", name="tool", label=11)
    add_square(client, 2, 0, -2, parent=1, name="tip", label=12)
    client.commit()
    return client


def test_a_node_is_found_by_the_names_of_its_named_ancestors(robot, join):
    arm = {"id": 3, "own": True, "client": "maker", "camera": False, "light": False, "label": 70}
    arm["key"], hand_key = (robot.call("node.describe", node=id)["key"] for id in (3, 4))
    assert find(robot, "robot/arm") == find(robot, "/robot/arm") == arm
    hand = arm | {"id": 4, "own": False, "label": 80, "key": hand_key}
    assert find(join(), "robot/arm/hand") == hand
    assert find(robot, "robot/eye")["camera"]
    for path in ["arm", "robot/hand", "robot/ar", "robot/arm/hand/finger", "Robot", ""]:
        assert find(robot, path) is None, path


def test_paths_follow_renaming_reparenting_and_destruction(robot):
    robot.send("node.update", id=2, name="shoulder")
    assert find(robot, "robot/arm")["id"] == 3
    robot.commit()
    assert find(robot, "robot/arm") is None
    assert find(robot, "robot/shoulder/arm/hand")["id"] == 4
    robot.send("node.update", id=3, parent=None)
    robot.commit()
    assert find(robot, "robot/shoulder/arm/hand") is None
    assert find(robot, "arm/hand")["id"] == 4
    robot.send("destroy", id=3)
    robot.commit()
    assert find(robot, "arm/hand") is None


def test_among_equal_paths_the_askers_own_wins_and_then_the_oldest(join):
    first, second, stranger = join(), join(), join()
    for client, id in [(first, 9), (first, 3), (second, 5)]:
        client.send("node.create", id=id, name="twin")
        client.commit()
    assert [find(client, "twin")["id"] for client in [first, second, stranger]] == [9, 5, 9]
    first.send("node.create", id=4, parent=3, name="child")
    first.commit()
    assert find(stranger, "twin/child")["id"] == 4


@pytest.mark.parametrize("extra_name", ["plain", "with/slash"])
def test_paths_tell_apart_the_like_named_parts_of_a_fleet(client, extra_name):
    client.send("node.create", id=1, name=extra_name)
    for robot in range(40):
        top = 10 * (robot + 1)
        client.send("node.create", id=top, name=f"r{robot}")
        client.send("node.create", id=top + 1, parent=top)
        client.send("node.create", id=top + 2, parent=top + 1, name="base")
        client.send("node.create", id=top + 3, parent=top + 2, name="base")
    client.commit()
    found = [client.call("node.find", path=path) for path in ["r7/base", "/r7/base/base"]]
    assert [node["id"] for node in found] == [82, 83]
    assert [client.call("node.find", path=path) for path in ["base", "r40/base"]] == [None, None]


def test_the_tree_lists_parents_first_and_siblings_in_order_of_creation(robot):
    robot.send("node.update", id=3, visible=False)
    robot.send("draw", mesh=SQUARE, parent=1)
    robot.commit()
    listed = tree(robot)
    assert listed["ids"].index(2) < listed["ids"].index(5)
    assert all(parent < row or parent == NO_ROW for row, parent in enumerate(listed["parent"]))
    parents = [None if row == NO_ROW else listed["ids"][row] for row in listed["parent"]]
    entries = zip(listed["ids"], listed["names"], parents, listed["flags"], strict=True)
    assert sorted(entries) == [
        (1, "robot", None, VISIBLE | SHOWN | OWN | CHILDREN),
        (2, "", 1, VISIBLE | SHOWN | OWN | CHILDREN),
        (3, "arm", 2, OWN | CHILDREN),
        (4, "hand", 3, VISIBLE | OWN | MESH),
        (5, "eye", 1, VISIBLE | SHOWN | OWN | CAMERA),
    ]
    assert tree(robot, node=2)["label"] == [70, 70, 80]


def test_reparented_siblings_are_still_in_order_of_creation(client):
    for id in [9, 3, 7, 5]:
        client.send("node.create", id=id)
    for id in [7, 9, 3]:
        client.send("node.update", id=id, parent=5)
    client.commit()
    assert tree(client)["ids"] == [5, 9, 3, 7]


def test_the_tree_can_start_at_a_node_and_stop_at_a_depth(robot, join):
    listed = tree(join(), node="robot/arm")
    assert (listed["ids"], listed["parent"]) == ([3, 4], [NO_ROW, 0])
    assert not any(flags & OWN for flags in listed["flags"])
    assert tree(robot, depth=1)["ids"] == tree(robot, node=1, depth=0)["ids"] == [1]
    listed = tree(robot, node=1, depth=1)
    assert listed["ids"] == [1, 2, 5]
    assert listed["flags"][1] & CHILDREN


def test_an_empty_world_has_an_empty_tree(client):
    assert tree(client)["ids"] == []


def test_a_world_transform_combines_the_ancestors(client):
    turn = quaternion([0, 0, 1], 90)
    client.send("node.create", id=1, position=[10, 0, 0], rotation_xyzw=turn, scale=2)
    client.send("node.create", id=2, parent=1, position=[1, 0, 3], scale=[1, 2, -3])
    client.commit()
    result = where(client, 2)
    expected = [[0, -4, 0, 10], [2, 0, 0, 2], [0, 0, -6, 6], [0, 0, 0, 1]]
    np.testing.assert_allclose(matrix_of(result["matrix"]), expected, atol=1e-6)
    local = transform([1, 0, 3], scale=[1, 2, -3])
    np.testing.assert_allclose(matrix_of(result["local_matrix"]), local, atol=1e-6)
    np.testing.assert_allclose(
        [result["position"], result["scale"]], [[10, 2, 6], [2, 4, -6]], 1e-6
    )
    assert abs(np.dot(result["rotation_xyzw"], turn)) == pytest.approx(1)


def test_moving_or_hiding_an_ancestor_reaches_its_descendants(robot):
    assert where(robot, 4)["position"] == [2, 2, 0]
    robot.send("node.poses", ids=u32([2]), position=f32([0, 0, 5]))
    robot.send("node.update", id=1, visible=False)
    robot.commit()
    assert (where(robot, 4)["position"], where(robot, 4)["shown"]) == ([2, 2, 5], False)
    robot.send("node.update", id=1, visible=True, position=None)
    robot.commit()
    assert (where(robot, 4)["position"], where(robot, 4)["shown"]) == ([1, 2, 5], True)
    assert where(robot, "robot/eye")["position"] == [0, 0, 10]


def test_moves_at_every_level_of_a_chain_all_apply(client):
    depth = 300
    for level in range(1, depth + 1):
        client.send("node.create", id=level, parent=level - 1 or None)
        client.send("node.create", id=1000 + level, parent=level)
    client.commit()
    client.call("node.transform", node=depth)
    ids = np.random.default_rng(0).permutation([*range(1001, 1001 + depth), 50, 150, 250])
    client.send("node.poses", ids=u32(ids), position=f32([[1, 0, 0]] * len(ids)))
    client.commit()
    places = [client.call("node.transform", node=1000 + level) for level in [49, 50, 200, depth]]
    assert [place["position"][0] for place in places] == [1, 2, 3, 4]


def test_a_query_sees_the_commits_sent_before_it_and_no_later_one(robot):
    asked = []
    for x in range(20):
        robot.send("node.update", id=1, position=[x, 0, 0])
        robot.send("commit")
        asked.append(robot.request("node.transform", node=4))
    assert [robot.response(msgid)["position"][0] for msgid in asked] == list(range(1, 21))


def test_reparenting_keeps_the_local_transform_and_takes_on_what_is_inherited(scene):
    scene.send("node.create", id=1, position=[-2, 0, 0], label=10)
    scene.send("node.create", id=2, position=[2, 0, 0], label=20, visible=False)
    add_square(scene, 3, 0, 1, parent=1)
    assert_squares(show(scene), {10: (-2, 1)})
    scene.send("node.update", id=3, parent=2)
    assert_squares(show(scene), {})
    scene.send("node.update", id=2, visible=True)
    scene.send("destroy", id=1)
    assert_squares(show(scene), {20: (2, 1)})
    scene.send("node.update", id=3, parent=None)
    assert_squares(show(scene), {3: (0, 1)})


@pytest.mark.parametrize("parent", [1, 2, 4, "robot", "robot/arm/hand"])
def test_a_cycle_is_refused_and_changes_nothing(robot, parent):
    before = tree(robot)
    robot.send("node.update", id=1, parent=parent, position=[5, 5, 5], name="other")
    assert brief(robot.commit_errors()) == [("bad_argument", "node.update", 1)]
    assert tree(robot) == before
    assert where(robot, 1)["position"] == [1, 0, 0]


def test_every_query_copes_with_a_hierarchy_fifty_thousand_deep(scene):
    depth = 50_000
    scene.send("node.create", id=1, name="top", label=7)
    for id in range(2, depth + 1):
        scene.send("node.create", id=id, parent=id - 1, position=[0, 0, -1])
    scene.send("node.update", id=depth, name="end", mesh=SQUARE)
    scene.commit()
    scene.send("node.update", id=1, position=[3, 0, depth - 1])
    scene.commit()
    assert find(scene, "top/end")["id"] == depth
    assert where(scene, depth)["position"] == [3, 0, 0]
    assert tree(scene)["parent"] == [NO_ROW, *range(depth - 1)]
    assert_bounds(scene, [2.5, -0.5, 0], [3.5, 0.5, 0], node="top")
    assert scene.call("raycast", origin=[3, 0.1, 2], **DOWN)["label"] == 7
    scene.send("node.update", id=2, visible=False)
    assert show(scene).labels == set()


def test_a_node_under_another_clients_moves_and_hides_with_it(robot, guest):
    assert_squares(look(guest), {80: (2, 2), 11: (-1, 2), 12: (-1, 0)})
    assert find(robot, "robot/arm/tool/tip")["client"] == "guest"
    robot.send("node.update", id=1, position=[0, -1, 0])
    assert_squares(show(robot), {80: (1, 1), 11: (-2, 1), 12: (-2, -1)})
    assert_bounds(robot, [-2.5, -1.5, 0], [1.5, 1.5, 0], node=1)
    robot.send("node.update", id=3, visible=False)
    assert_squares(show(robot), {})


def test_a_client_changes_only_its_own_nodes(robot, guest):
    guest.send("node.update", id=4, visible=False)
    guest.send("destroy", id=3)
    guest.send("node.update", id=2, parent=4)
    assert [error["code"] for error in guest.commit_errors()] == ["unknown_id"] * 3
    assert guest.refusal("node.update", id="robot", visible=False)["code"] == "bad_argument"
    assert look(robot).labels == {80, 11, 12}


def test_a_cycle_through_another_clients_node_is_refused(robot, guest):
    robot.send("node.update", id=1, parent="robot/arm/tool/tip")
    assert brief(robot.commit_errors()) == [("bad_argument", "node.update", 1)]
    assert look(guest).labels == {80, 11, 12}


def assert_orphaned_until_given_a_parent(guest):
    assert look(guest).labels == set()
    assert [find(guest, path) for path in ["robot/arm/tool", "tool", "tool/tip"]] == [None] * 3
    listed = tree(guest, node=1)
    assert listed["ids"] == [1, 2]
    assert [flags & (ORPHAN | SHOWN) for flags in listed["flags"]] == [ORPHAN, 0]
    assert guest.call("node.bounds") is None
    assert guest.call("raycast", origin=[-2, 0.1, 5], **DOWN) is None

    guest.send("node.update", id=1, position=[3, 1, 0], visible=True)
    guest.send("node.create", id=2)
    assert brief(guest.commit_errors()) == [("id_in_use", "node.create", 2)]
    assert look(guest).labels == set()
    guest.send("node.update", id=1, parent=None)
    assert_squares(show(guest), {11: (3, 1), 12: (3, -1)})
    assert find(guest, "tool/tip")["id"] == 2


@pytest.mark.parametrize("victim", [3, 1], ids=["parent", "ancestor"])
def test_a_node_whose_foreign_parent_is_destroyed_is_hidden_and_keeps_its_id(robot, guest, victim):
    robot.send("destroy", id=victim)
    robot.send("node.create", id=victim, name="heir")
    robot.commit()
    assert_orphaned_until_given_a_parent(guest)


def test_a_node_loses_a_parent_that_leaves_with_a_transient_client(join):
    host, guest = join(transient=True), furnish(join())
    host.send("node.create", id=1, name="robot")
    host.commit()
    add_square(guest, 1, -2, parent="robot", name="tool", label=11)
    add_square(guest, 2, 0, -2, parent=1, name="tip", label=12)
    assert show(guest).labels == {11, 12}
    host.leave()
    wait_until(lambda: find(guest, "robot") is None)
    assert_orphaned_until_given_a_parent(guest)


def test_a_node_loses_a_parent_that_a_namesake_replaces(robot, guest, join):
    robot.leave()
    again = join(name="maker")
    assert look(guest).labels == {80, 11, 12}
    again.send("node.create", id=1, name="robot")
    again.send("node.create", id=3, name="arm", parent=1)
    again.commit()
    assert_orphaned_until_given_a_parent(guest)
    guest.send("node.update", id=1, parent="robot/arm")
    assert_squares(show(guest), {11: (3, 1), 12: (3, -1)})


def test_a_sensor_that_has_lost_its_parent_says_so(join):
    car, sensors = join(transient=True), furnish(join())
    car.send("node.create", id=1, name="car", position=[100, 0, 0])
    car.commit()
    sensors.send("node.create", id=1, parent="car")
    sensors.send("camera.create", id=2, parent=1)
    sensors.commit()
    car.leave()
    errors = [
        sensors.refusal("render", camera=2),
        sensors.refusal("raycast.batch", node=1, directions=f32([1, 0, 0])),
    ]
    assert all("1 has lost its parent" in error["message"] for error in errors)


def test_destruction_stops_at_another_clients_node(robot, guest):
    add_square(robot, 6, 0, -2, parent="robot/arm/tool/tip", label=90)
    robot.send("destroy", id=1)
    assert show(robot).labels == set()
    guest.send("node.update", id=1, parent=None, position=[0, 2, 0])
    assert_squares(show(guest), {11: (0, 2), 12: (0, 0), 90: (0, -2)})


def test_a_guest_that_goes_leaves_its_host_whole(robot, guest):
    robot.send("destroy", id=5)
    guest.send("draw", mesh=SQUARE, parent="robot/arm", label=13)
    assert show(guest).labels == {80, 11, 12, 13}
    guest.send("destroy", id=1)
    guest.commit()
    assert tree(robot, node=3)["ids"] == [3, 4]
    assert_squares(show(robot), {80: (2, 2)})


def test_a_draw_under_a_foreign_parent_that_goes_is_hidden(robot, guest):
    guest.send("draw", mesh=SQUARE, parent="robot/arm", label=13)
    guest.commit()
    robot.send("destroy", id=1)
    assert show(robot).labels == set()
    assert show(guest).labels == set()


@pytest.mark.parametrize("parent", [99, "robot/leg"])
def test_a_missing_parent_is_named_and_changes_nothing(robot, parent):
    before = tree(robot)
    robot.send("node.create", id=20, parent=parent)
    robot.send("node.update", id=4, parent=parent, name="other")
    robot.send("camera.create", id=21, parent=parent)
    robot.send("draw", mesh=SQUARE, parent=parent)
    errors = [*robot.commit_errors(), robot.refusal("render", camera={"parent": parent})]
    assert [error["code"] for error in errors] == ["unknown_id"] * 5
    assert all(str(parent) in error["message"] for error in errors)
    assert tree(robot) == before


@pytest.mark.parametrize("command", ["node.tree", "node.transform", "node.bounds"])
def test_a_query_about_what_is_not_a_node_is_refused(robot, command):
    for node, code in [(99, "unknown_id"), ("robot/leg", "unknown_id"), (SQUARE, "bad_argument")]:
        error = robot.refusal(command, node=node)
        assert (error["code"], error["command"]) == (code, command)
        assert str(node) in error["message"]


def test_a_singular_matrix_is_refused_and_changes_nothing(robot):
    flat = [1, 2, 3, 0, 2, 4, 6, 0, 0, 0, 1, 0, 7, 7, 7, 1]
    robot.send("node.update", id=1, matrix=flat, parent=None, name="other")
    assert brief(robot.commit_errors()) == [("bad_argument", "node.update", 1)]
    assert where(robot, "robot")["position"] == [1, 0, 0]
