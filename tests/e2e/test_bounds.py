"""World bounds as the scene changes, and the box and frustum queries that read them."""

import numpy as np
import pytest

from harness import NO_INSTANCE, f32, rows, u8, u32
from jumble import MARGIN, Jumble
from motion import place_of
from reference import box_around, corners, moved, quaternion
from scenes import (
    ABOVE,
    CORNERS,
    SQUARE,
    SQUARE_VERTICES,
    add_mesh,
    add_square,
    assert_bounds,
    furnish,
    look,
)


def objects(client, command, **fields):
    """The answer to a query, as (id, instance)."""
    result = client.call(command, **fields)
    return list(zip(rows(result, "ids"), rows(result, "instance"), strict=True))


def ids(client, command, **fields):
    return [id for id, _ in objects(client, command, **fields)]


def test_what_shows_nothing_has_no_bounds(scene):
    assert scene.call("node.bounds") is None
    scene.send("node.create", id=1, position=[1, 2, 3])
    scene.send("camera.create", id=2, parent=1)
    scene.send("instances.create", id=3, count=0)
    add_square(scene, 4, parent=1, instances=3)
    add_square(scene, 5, parent=1, visible=False)
    scene.commit()
    assert [scene.call("node.bounds", node=node) for node in [None, 1, 2, 4, 5]] == [None] * 5


def test_a_turned_box_is_bounded_by_its_corners(client):
    client.send("mesh.create", id=1, shape="box", size=[2, 4, 6])
    turn = quaternion([0, 0, 1], 45)
    client.send("node.create", id=2, mesh=1, position=[10, 0, 0], rotation_xyzw=turn, scale=-1)
    client.commit()
    reach = (1 + 2) / 2**0.5
    assert_bounds(client, [10 - reach, -reach, -3], [10 + reach, reach, 3], node=2)


def test_a_subtrees_bounds_grow_and_shrink_with_poses_visibility_and_membership(scene):
    scene.send("node.create", id=1, position=[0, 0, 1])
    add_square(scene, 2, -2, parent=1)
    add_square(scene, 3, 2, parent=1)
    add_square(scene, 4, 0, 9)
    for command, fields, least, greatest in [
        ("node.update", {"id": 1}, [-2.5, -0.5, 1], [2.5, 0.5, 1]),
        (
            "node.poses",
            {"ids": u32([3]), "position": f32([0, 1, 2])},
            [-2.5, -0.5, 1],
            [0.5, 1.5, 3],
        ),
        ("node.update", {"id": 2, "visible": False}, [-0.5, 0.5, 3], [0.5, 1.5, 3]),
        ("node.update", {"id": 4, "parent": 3}, [-0.5, 0.5, 3], [0.5, 10.5, 3]),
        ("node.update", {"id": 1, "scale": 2}, [-1, 1, 5], [1, 21, 5]),
        ("node.update", {"id": 3, "mesh": None}, [-1, 19, 5], [1, 21, 5]),
        ("draw", {"mesh": SQUARE, "parent": 1}, [-1, -1, 1], [1, 21, 5]),
        ("node.update", {"id": 2, "visible": True}, [-5, -1, 1], [1, 21, 5]),
        ("destroy", {"id": 3}, [-5, -1, 1], [-3, 1, 1]),
    ]:
        scene.send(command, **fields)
        scene.commit()
        assert_bounds(scene, least, greatest, node=1)
    assert_bounds(scene, [-5, -1, 1], [-3, 1, 1])


def test_bounds_follow_the_buffers_of_a_shared_mesh(scene):
    scene.send("instances.create", id=3, position=f32([[0, 0, 0], [0, 10, 0]]))
    add_square(scene, 1, 5)
    add_square(scene, 2, instances=3)
    scene.commit()
    assert_bounds(scene, [-0.5, -0.5, 0], [5.5, 10.5, 0])
    scene.send("buffer.update", id=SQUARE_VERTICES, offset=24, data=f32([3, 2, 1]))
    scene.commit()
    assert_bounds(scene, [4.5, -0.5, 0], [8, 2, 1], node=1)
    assert_bounds(scene, [-0.5, -0.5, 0], [3, 12, 1], node=2)
    scene.send("buffer.update", id=SQUARE_VERTICES, data=f32(CORNERS / 5), discard=True)
    scene.commit()
    assert_bounds(scene, [-0.1, -0.1, 0], [5.1, 10.1, 0])


def test_bounds_cover_only_the_range_that_a_mesh_draws(client):
    points = [[0, 0, 0], [1, 1, 1], [-5, 2, 2], [9, 9, 9]]
    add_mesh(client, 10, {"position": points}, primitive="points", count=2)
    client.send("node.create", id=1, mesh=10)
    client.commit()
    assert_bounds(client, [0, 0, 0], [1, 1, 1])
    client.send("mesh.update", id=10, first=1)
    client.commit()
    assert_bounds(client, [-5, 1, 1], [1, 2, 2])


def test_a_sets_bounds_follow_its_instances(scene):
    scene.send("instances.create", id=2, position=f32([[x, 0, 0] for x in range(100)]))
    add_square(scene, 1, 0, 0, 7, instances=2)
    for command, fields, left, right in [
        ("instances.update", {}, -0.5, 99.5),
        ("instances.update", {"first": 50, "position": f32([-20, 0, 0])}, -20.5, 99.5),
        ("instances.update", {"first": 99, "scale": f32([-4, 1, 1])}, -20.5, 101),
        ("instances.update", {"index": u32([50, 99]), "visible": u8([0, 0])}, -0.5, 98.5),
        ("instances.remove", {"first": 0, "count": 10}, 9.5, 98.5),
        ("instances.update", {"count": 5}, 9.5, 14.5),
        ("instances.update", {"count": 6}, -0.5, 14.5),
        ("instances.update", {"position": None}, -0.5, 0.5),
    ]:
        scene.send(command, id=2, **fields)
        scene.commit()
        assert_bounds(scene, [left, -0.5, 7], [right, 0.5, 7], node=1)


@pytest.mark.parametrize("centre", [(0, 0, 0), (6e6, -2e6, 1e6)], ids=["near", "far"])
def test_bounds_and_transforms_stay_right_through_random_edits(client, centre):
    jumble = Jumble(client, 1, centre)
    for _ in range(6):
        things = jumble.things()
        for id in {1} | {jumble.one_of(jumble.nodes) for _ in range(8)}:
            matrix = place_of(client, id)
            matrix[:3, 3] -= centre
            np.testing.assert_allclose(matrix, jumble.world(id), atol=1e-4)
            below = [thing for thing in things if id in jumble.lineage(thing.id)]
            bounds = client.call("node.bounds", node=id)
            assert (bounds is None) == (not below)
            if below:
                found = np.subtract([bounds["min"], bounds["max"]], centre)
                np.testing.assert_allclose(found, expected_bounds(jumble, below), atol=MARGIN)
        jumble.edit()


def expected_bounds(jumble, things):
    """A set's box is found in its node's frame, and then transformed as a whole."""
    points = [thing.box for thing in things if thing.instance == NO_INSTANCE]
    for id in {thing.id for thing in things if thing.instance != NO_INSTANCE}:
        node = jumble.nodes[id]
        held, (_, faces) = jumble.sets[node["instances"]], jumble.meshes[node["mesh"]]
        own = corners(box_around(faces.reshape(-1, 3)))
        spread = [moved(matrix, own) for matrix in held["matrices"][held["visible"]]]
        points.append(moved(jumble.world(id), corners(box_around(np.concatenate(spread)))))
    return box_around(np.concatenate(points))


def test_a_box_query_lists_nodes_and_instances_in_order(join):
    client, other = furnish(join()), furnish(join())
    places = f32([[x, 0, 0] for x in range(6)])
    columns = {
        "position": places,
        "visible": u8([1, 1, 0, 1, 1, 1]),
        "label": u32([0, 0, 0, 33, 0, 0]),
    }
    client.send("instances.create", id=20, **columns)
    add_square(client, 9, 3.9)
    add_square(client, 5, instances=20)
    add_square(client, 6, 4.1)
    add_square(client, 7, 2, visible=False)
    client.commit()
    add_square(other, 2, 1, label=44, layers=4)
    other.commit()
    region = {"min": [0.6, -1, -1], "max": [3.45, 1, 1]}
    result = client.call("query.box", **region)
    assert rows(result, "ids") == [9, 5, 5, 2]
    assert rows(result, "instance") == [NO_INSTANCE, 1, 3, NO_INSTANCE]
    assert rows(result, "label") == [9, 5, 33, 44]
    assert rows(result, "own", "u1") == [1, 1, 1, 0]
    assert ids(client, "query.box", **region, layers=6) == [2]
    assert ids(client, "query.box", min=[0, 0, 0.01], max=[9, 9, 9]) == []
    assert ids(client, "query.box", min=[-0.5, 0.5, 0], max=[-0.5, 0.5, 0]) == [5]


def test_a_box_that_is_inside_out_is_refused(client):
    error = client.refusal("query.box", min=[0, 2, 0], max=[1, 1, 1])
    assert error["code"] == "bad_argument"
    assert "min" in error["message"]


def test_a_frustum_query_lists_what_is_in_view_hidden_behind_others_or_not(scene):
    add_square(scene, 1, z=5, scale=9)
    for id, place in enumerate([(0, 0, 0), (4.4, 0, 0), (4.6, 0, 0), (0, -4.6, 0), (0, 0, 11)], 2):
        add_square(scene, id, *place, layers=2)
    scene.commit()
    assert ids(scene, "query.frustum", **ABOVE.request) == [1, 2, 3]
    assert ids(scene, "query.frustum", **ABOVE.request | {"width": 160}) == [1, 2, 3, 4]
    for lens, expected in [({"near": 6}, [2, 3]), ({"far": 9}, [1]), ({"layers": 2}, [2, 3])]:
        request = ABOVE.request | {"camera": ABOVE.fields | lens}
        assert ids(scene, "query.frustum", **request) == expected
    parallel = {"position": [4.6, 0, 10], "ortho_height": 0.1}
    assert ids(scene, "query.frustum", camera=parallel, width=10, height=10) == [3, 4]


def assert_between(found, things, certain, possible):
    """`found` is in order, holds all that is certain and nothing that is impossible."""
    keys = {(thing.id, thing.instance): thing for thing in things}
    chosen = set(found)
    assert found == [key for key in keys if key in chosen]
    assert [key for key, thing in keys.items() if certain(thing) and key not in chosen] == []
    assert [key for key in found if not possible(keys[key])] == []


def touch(box, other, margin):
    return (box[0] <= other[1] + margin).all() and (other[0] <= box[1] + margin).all()


def check_box_query(jumble, things):
    region = jumble.place(6) + np.outer([-1, 1], jumble.dice.uniform(1, 6, 3))
    least, greatest = (region + jumble.centre).tolist()
    found = objects(jumble.client, "query.box", min=least, max=greatest)
    assert_between(
        found,
        things,
        certain=lambda thing: touch(thing.tight_box, region, -MARGIN),
        possible=lambda thing: touch(thing.box, region, MARGIN),
    )
    return len(found)


def check_frustum_query(jumble, things):
    view = jumble.view()
    slope = np.tan(np.radians(view.fields["fov_y_degrees"]) / 2)
    sides = [[sign, 0, slope * 96 / 72] for sign in [-1, 1]] + [[0, -1, slope], [0, 1, slope]]
    inward = np.array([*sides, [0, 0, 1]]) @ view.axes

    def heights(points):
        return (points + jumble.centre - view.origin) @ inward.T

    found = objects(jumble.client, "query.frustum", **view.request)
    assert_between(
        found,
        things,
        certain=lambda thing: (heights(thing.points) > 2 * MARGIN).all(axis=1).any(),
        possible=lambda thing: (heights(corners(thing.box)) > -MARGIN).any(axis=0).all(),
    )
    assert look(jumble.client, view).labels <= {id for id, _ in found}
    return len(found)


@pytest.mark.parametrize("check", [check_box_query, check_frustum_query], ids=["box", "frustum"])
@pytest.mark.parametrize("centre", [(0, 0, 0), (6e6, -2e6, 1e6)], ids=["near", "far"])
def test_queries_agree_with_brute_force_through_random_edits(client, centre, check):
    jumble, found = Jumble(client, 2, centre), 0
    for _ in range(5):
        things = jumble.things()
        found += sum(check(jumble, things) for _ in range(3))
        jumble.edit()
    assert found > 150
