"""Ids, and how long objects live."""

import pytest

from harness import f32, u8
from scenes import (
    CORNERS,
    RED,
    SQUARE,
    SQUARE_INDICES,
    SQUARE_VERTICES,
    UNLIT,
    add_square,
    assert_same,
    assert_squares,
    at,
    brief,
    furnish,
    show,
)


@pytest.mark.parametrize("id", [1, 1 << 24 | 1, 1 << 31, 0xFFFFFFFF])
def test_any_non_zero_u32_is_an_id_and_comes_back_as_the_label(scene, id):
    add_square(scene, id)
    assert_squares(show(scene), {id: (0, 0)})


def test_each_client_has_its_own_ids(join):
    first, second = furnish(join()), furnish(join())
    add_square(first, 1, -2, label=11)
    add_square(first, 2, 0, label=12)
    add_square(second, 1, 2, label=21)
    first.commit()
    assert show(second).labels == {11, 12, 21}

    second.send("destroy", id=1)
    second.send("destroy", id=2)
    assert brief(second.commit_errors()) == [("unknown_id", "destroy", 2)]
    assert show(second).labels == {11, 12}


def test_a_destroyed_id_is_unknown_and_then_free_for_any_kind(scene):
    add_square(scene, 1)
    scene.commit()
    scene.send("destroy", id=1)
    scene.send("node.update", id=1)
    scene.send("mesh.create", id=1, shape="plane")
    add_square(scene, 2, 2, mesh=1)
    assert brief(scene.commit_errors()) == [("unknown_id", "node.update", 1)]
    assert_squares(show(scene), {2: (2, 0)})


def test_resources_live_on_while_something_uses_them(scene):
    scene.send("texture.create", id=1, width=1, height=1, data=u8(RED))
    scene.send("skin.create", id=2, lit=False, stages=[{"texture": 1}])
    scene.send("mesh.create", id=3, shape="plane")
    scene.send("instances.create", id=4, position=f32([[-2, 0, 0], [2, 0, 0]]))
    add_square(scene, 5, mesh=3, skin=2, instances=4)
    add_square(scene, 6)
    before = show(scene)
    assert before.color[at(2, 0)].tolist() == RED

    for id in [1, 2, 3, 4, SQUARE, UNLIT, SQUARE_VERTICES, SQUARE_INDICES]:
        scene.send("destroy", id=id)
        scene.send("buffer.create", id=id, data=f32(CORNERS * 5))
    assert_same(show(scene), before)


def test_destroying_a_node_destroys_its_subtree_and_frees_their_ids(scene):
    add_square(scene, 1, -3)
    add_square(scene, 2, 2, parent=1)
    add_square(scene, 3, 2, parent=2)
    add_square(scene, 4, y=2, parent=1)
    scene.send("camera.create", id=5, parent=3)
    assert show(scene).labels == {1, 2, 3, 4}

    scene.send("destroy", id=2)
    assert_squares(show(scene), {1: (-3, 0), 4: (-3, 2)})
    for id in [2, 3, 5]:
        add_square(scene, id, id - 2, -2)
    assert show(scene).labels == {1, 2, 3, 4, 5}


def test_a_node_moved_out_of_a_subtree_survives_it(scene):
    add_square(scene, 1)
    add_square(scene, 2, 2, parent=1)
    scene.commit()
    scene.send("node.update", id=2, parent=None)
    scene.send("destroy", id=1)
    assert_squares(show(scene), {2: (2, 0)})
