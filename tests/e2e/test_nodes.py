"""Transforms, hierarchies and what children inherit."""

import random

import numpy as np
import pytest

from harness import f32, f64, u32
from reference import Pinhole, moved, quaternion, transform
from scenes import (
    ABOVE,
    CORNERS,
    FOV,
    RED,
    SQUARE,
    TWO_TRIANGLES,
    UNLIT,
    WHITE,
    add_mesh,
    add_square,
    assert_alike,
    assert_depth,
    assert_plane,
    assert_squares,
    at,
    look,
    rectangle,
    show,
    square,
)


def assert_placed(picture, matrix):
    assert_depth(picture, ABOVE.depth_of_triangles(moved(matrix, CORNERS)[TWO_TRIANGLES]))


def test_a_node_is_scaled_then_rotated_then_moved(scene):
    rotation = np.multiply(quaternion([1, 2, 3], 50), 0.01).tolist()
    add_square(scene, 1, 1, -0.5, 2, rotation_xyzw=rotation, scale=[3, 1.5, 1])
    assert_placed(show(scene), transform([1, -0.5, 2], [1, 2, 3], 50, [3, 1.5, 1]))


def test_a_matrix_is_column_major_and_may_shear(scene):
    matrix = transform([1, -0.5, 2], [1, 2, 3], 50, [3, 1.5, 1])
    matrix[0, 1] += 1.3
    scene.send("node.create", id=1, mesh=SQUARE, matrix=matrix.T.ravel().tolist())
    assert_placed(show(scene), matrix)
    scene.send("node.update", id=1, matrix=None)
    assert_squares(show(scene), {1: (0, 0)})


def test_a_child_is_in_its_parents_frame(scene):
    outer = {"position": [-1, 0, 1], "rotation_xyzw": quaternion([0, 1, 4], 70), "scale": [1, 2, 1]}
    scene.send("node.create", id=1, **outer)
    add_square(scene, 2, 1, -0.5, parent=1, rotation_xyzw=quaternion([1, 2, 3], 40), scale=2)
    inner = transform([1, -0.5, 0], [1, 2, 3], 40, [2, 2, 2])
    assert_placed(show(scene), transform([-1, 0, 1], [0, 1, 4], 70, [1, 2, 1]) @ inner)
    scene.send("node.update", id=1, rotation_xyzw=None)
    assert_placed(show(scene), transform([-1, 0, 1], scale=[1, 2, 1]) @ inner)


def test_an_absent_field_is_kept_and_nil_resets_it(scene):
    add_square(scene, 1, 2, 1, scale=2, color=[1, 0, 0], label=7)
    scene.send("node.update", id=1, name="kept")
    picture = show(scene)
    assert_plane(picture.label, [(7, square(2, 1, 2))])
    assert picture.color[at(2, 1)].tolist() == RED

    scene.send("node.update", id=1, position=None, scale=None, color=None, label=None)
    picture = show(scene)
    assert_squares(picture, {1: (0, 0)})
    assert picture.color[at(0, 0)].tolist() == WHITE
    scene.send("node.update", id=1, mesh=None)
    assert_squares(show(scene), {})


def test_children_inherit_visibility_and_labels_but_not_colour(scene):
    add_square(scene, 1, -3, color=[1, 0, 0])
    add_square(scene, 2, 2, parent=1, label=20)
    add_square(scene, 3, 2, parent=2)
    add_square(scene, 4, y=2, parent=1)
    picture = show(scene)
    inherited = [(1, square(-3)), (20, square(-1) | square(1)), (4, square(-3, 2))]
    assert_plane(picture.label, inherited)
    assert picture.color[at(-1, 0)].tolist() == WHITE

    scene.send("node.update", id=1, label=10)
    scene.send("node.update", id=2, label=None)
    assert show(scene).labels == {10}
    scene.send("node.update", id=1, visible=False)
    picture = show(scene)
    assert (picture.labels, picture.stats["objects_drawn"]) == (set(), 0)
    scene.send("node.update", id=1, visible=True, label=None)
    scene.send("node.update", id=2, visible=False)
    assert show(scene).labels == {1, 4}


def test_poses_move_many_nodes_and_keep_what_they_leave_out(scene):
    add_square(scene, 1, scale=[3, 1, 1])
    add_square(scene, 2)
    scene.send("node.poses", ids=u32([2, 1]), position=f32([[2, 2, 0], [-2, 0, 0]]))
    assert_plane(show(scene).label, [(1, rectangle(-3.5, -0.5, -0.5, 0.5)), (2, square(2, 2))])
    scene.send("node.poses", ids=u32([1]), rotation_xyzw=f32([0, 0, 3, 3]))
    assert_plane(show(scene).label, [(1, rectangle(-2.5, -1.5, -1.5, 1.5)), (2, square(2, 2))])
    scene.send("node.poses", ids=u32([1]), position_f64=f64([0, -1, 0]))
    assert_plane(show(scene).label, [(1, rectangle(-0.5, -2.5, 0.5, 0.5)), (2, square(2, 2))])


def test_the_same_poses_reach_a_node_that_took_over_an_id(scene):
    poses = {"ids": u32([1]), "position": f32([2, 0, 0])}
    add_square(scene, 1)
    scene.send("node.poses", **poses)
    show(scene)
    scene.send("destroy", id=1)
    add_square(scene, 2, -2)
    add_square(scene, 1)
    scene.send("node.poses", **poses)
    assert_squares(show(scene), {1: (2, 0), 2: (-2, 0)})


def test_columns_of_poses_reach_their_own_nodes_whatever_came_before(join):
    dice, clients = np.random.default_rng(5), [join(), join()]
    expected = [{}, {}]
    for client, own in zip(clients, expected, strict=True):
        for id in dice.permutation(np.arange(1, 41)).tolist():
            # A node with morph weights keeps its pose elsewhere.
            client.send("node.create", id=id, **({"morph_weights": f32([1])} if id % 5 else {}))
            own[id] = np.eye(4)
    whole = list(range(1, 41))
    for ids in [whole, whole, [*whole[:-2], 40, 39], whole[:17], whole[:17], whole * 2, [3, 4, 3]]:
        for client, own in zip(clients, expected, strict=True):
            places, axes = dice.normal(size=(2, len(ids), 3))
            turns = [np.multiply(quaternion(axis, 50), dice.uniform(0.1, 9)) for axis in axes]
            client.send("node.poses", ids=u32(ids), position=f32(places), rotation_xyzw=f32(turns))
            client.commit()
            for id, place, axis in zip(ids, places, axes, strict=True):
                own[id] = transform(place, axis, 50)
            for id, matrix in own.items():
                found = client.call("node.transform", node=id)["local_matrix"]
                np.testing.assert_allclose(np.reshape(found, (4, 4)).T, matrix, atol=1e-6)


def test_the_same_poses_are_refused_once_a_node_has_gone_with_its_parent(scene):
    scene.send("node.create", id=1)
    scene.send("node.create", id=2, parent=1)
    poses = {"ids": u32([2]), "position": f32([2, 0, 0])}
    scene.send("node.poses", **poses)
    scene.commit()
    scene.send("destroy", id=1)
    scene.send("node.poses", **poses)
    assert [(error["code"], error["id"]) for error in scene.commit_errors()] == [("unknown_id", 2)]


def test_a_scene_far_from_the_origin_is_as_sharp_as_one_near_it(scene):
    x, y, z = 6_378_137.25, -1e9, 40_000_000.5
    add_square(scene, 1, x + 1.1, y, z)
    add_square(scene, 2)
    scene.send("node.poses", ids=u32([2]), position_f64=f64([x - 2.3, y + 0.7, z]))
    scene.send("instances.create", id=3, position=f32([0.1, -2.2, 0]))
    add_square(scene, 4, x, y, z, instances=3)
    picture = show(scene, Pinhole([x, y, z + 10], [x, y, z], [0, 1, 0], FOV))
    assert_squares(picture, {1: (1.1, 0), 2: (-2.3, 0.7), 4: (0.1, -2.2)})


def test_a_hierarchy_may_be_ten_thousand_deep(scene):
    depth = 10_000
    scene.send("node.create", id=1, label=77)
    for id in range(2, depth + 2):
        scene.send("node.create", id=id, parent=id - 1, position=[2 / depth, 0, 0])
    scene.send("node.update", id=depth + 1, mesh=SQUARE, skin=UNLIT)
    assert_squares(show(scene), {77: (2, 0)})

    scene.send("node.update", id=1, rotation_xyzw=quaternion([0, 0, 1], 90))
    scene.send("node.update", id=1, parent=depth)
    assert [error["code"] for error in scene.commit_errors()] == ["bad_argument"]
    assert_squares(look(scene), {77: (0, 2)})

    scene.send("destroy", id=1)
    add_square(scene, depth + 1)
    assert_squares(show(scene), {depth + 1: (0, 0)})


def test_at_equal_depth_the_earlier_created_wins(scene):
    scene.send("skin.create", id=10, lit=False)
    add_square(scene, 9)
    add_square(scene, 5)
    add_square(scene, 7, skin=10)
    assert show(scene).labels == {9}
    scene.send("destroy", id=9)
    add_square(scene, 9)
    assert show(scene).labels == {5}
    scene.send("destroy", id=5)
    assert show(scene).labels == {7}


def test_a_scale_of_zero_hides_a_node_and_harms_nothing(scene):
    add_square(scene, 1, scale=0)
    add_square(scene, 2, parent=1)
    add_square(scene, 3, 2)
    assert_squares(show(scene), {3: (2, 0)})


def test_random_edits_leave_what_a_plain_tree_would_hold(scene):
    dice, tree = random.Random(3), {}

    def lineage(id):
        return [id, *lineage(tree[id]["parent"])] if id else []

    for _ in range(400):
        id, parent = dice.randrange(1, 25), dice.choice([None, *tree])
        position = [dice.randrange(-1, 2), dice.randrange(-1, 2), 0]
        if id not in tree:
            tree[id] = {"parent": parent, "position": position, "visible": True}
            scene.send("node.create", id=id, mesh=SQUARE, skin=UNLIT, **tree[id])
        elif dice.random() < 0.15:
            tree = {other: node for other, node in tree.items() if id not in lineage(other)}
            scene.send("destroy", id=id)
        else:
            changes = [{"position": position}, {"visible": dice.random() < 0.7}]
            change = dice.choice(changes + [{"parent": parent}] * (id not in lineage(parent)))
            tree[id] |= change
            scene.send("node.update", id=id, **change)
        if dice.random() < 0.2:
            regions = []
            for node in reversed(tree):
                x, y, _ = np.sum([tree[step]["position"] for step in lineage(node)], axis=0)
                if all(tree[step]["visible"] for step in lineage(node)):
                    regions.append((node, square(x, y)))
            assert_plane(show(scene).label, regions)


# A lopsided pyramid with smooth normals: no mirror or turn leaves it looking the same.
PEAK = np.array([[-1, -0.8, 0], [1.2, -1, 0], [0.9, 1, 0], [-1, 0.7, 0], [0.3, 0.2, 0.9]])
PEAK_NORMALS = (
    np.add(PEAK, [0, 0, 0.4]) / np.linalg.norm(np.add(PEAK, [0, 0, 0.4]), axis=1)[:, None]
)
PEAK_FACES = np.array([[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4], [0, 2, 1], [0, 3, 2]])
SCALES = [[2.5, 1, 0.4], [-1.5, 1.5, 1.5], [-2.5, 1, 3], [-1, -2, 1], [-1, -2, -1.5]]


def add_peak(scene, id, matrix, with_normals):
    """The peak with `matrix` already applied to it."""
    faces = PEAK_FACES if np.linalg.det(matrix) > 0 else PEAK_FACES[:, ::-1]
    normals = PEAK_NORMALS @ np.linalg.inv(matrix[:3, :3])
    normals /= np.linalg.norm(normals, axis=1)[:, None]
    attributes = {"position": moved(matrix, PEAK)[faces], "normal": normals[faces]}
    add_mesh(scene, id, attributes if with_normals else {"position": attributes["position"]})


@pytest.mark.parametrize("with_normals", [True, False], ids=["normals", "flat"])
@pytest.mark.parametrize("scale", SCALES, ids=str)
def test_scaling_and_mirroring_look_like_a_mesh_made_that_way(scene, scale, with_normals):
    turn, matrix = quaternion([1, 1, 0], 25), transform([0, 0, 0], [1, 1, 0], 25, scale)
    add_peak(scene, 10, np.eye(4), with_normals)
    add_peak(scene, 20, matrix, with_normals)
    scene.send("draw", mesh=20)
    expected = show(scene)

    scene.send("node.create", id=1, rotation_xyzw=turn, scale=scale)
    scene.send("instances.create", id=2, rotation_xyzw=f32(turn), scale=f32(scale))
    scene.send("instances.create", id=3, matrix=f32(matrix[:3].T))
    scene.send("instances.create", id=4, count=1)
    scene.send("instances.create", id=5, scale=f32([-1, 1, 1]))
    for route in [
        {"rotation_xyzw": turn, "scale": scale},
        {"matrix": matrix.T.ravel().tolist()},
        {"parent": 1},
        {"instances": 2},
        {"instances": 3},
        {"instances": 4, "parent": 1},
        {"instances": 5, "parent": 1, "scale": [-1, 1, 1]},
    ]:
        scene.send("draw", mesh=10, **route)
        assert_alike(show(scene), expected)


@pytest.mark.parametrize("as_set", [False, True], ids=["nodes", "instances"])
@pytest.mark.parametrize(("cull", "seen"), [("back", {1, 2}), ("front", {3, 4})])
def test_mirrored_and_unmirrored_objects_mix_and_keep_their_fronts(scene, as_set, cull, seen):
    scene.send("skin.create", id=10, cull=cull)
    scales = [[1, 1, 1], [-1, 1, 1], [1, 1, -1], [-1, 1, -1]]
    places = [[x, 0, 0] for x in [-3, -1, 1, 3]]
    if as_set:
        columns = {"position": f32(places), "scale": f32(scales), "label": u32([1, 2, 3, 4])}
        scene.send("instances.create", id=11, **columns)
        add_square(scene, 12, skin=10, instances=11)
    else:
        for id, (place, scale) in enumerate(zip(places, scales, strict=True), 1):
            add_square(scene, id, *place, skin=10, scale=scale)
    picture = show(scene)
    assert picture.labels == seen
    assert picture.stats["draw_calls"] == 1 or not as_set
