"""Animations, skins and morph targets of glTF files, against poses worked out by hand."""

import numpy as np
import pytest
from pytest import approx

from gltf_files import Gltf
from model_reports import info_as_written, refusal
from placed_models import Shown

HALF = 0.5**0.5
NO_TURN, QUARTER_TURN = (0, 0, 0, 1), (0, 0, HALF, HALF)


def turned(degrees):
    """Where X goes, about Z."""
    return [np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0]


@pytest.mark.parametrize(
    ("interpolation", "xs", "x"),
    [
        ("STEP", [2, 10], 2),
        ("LINEAR", [2, 10], 4),
        # A quarter of the way, the values count 27/32 and 5/32, and the slopes 9/64 and -3/64 of
        # the 2 s between the keys.
        ("CUBICSPLINE", [99, 2, 4, 8, 10, 99], 2 * 27 / 32 + 10 * 5 / 32 + 2 * (36 - 24) / 64),
    ],
)
def test_keys_are_joined_as_their_sampler_says(client, tmp_path, interpolation, xs, x):
    file = Gltf()
    node = file.shape(name="cart")
    file.animate(node, "translation", [1, 3], file.rows([(x, 0, 0) for x in xs]), interpolation)
    shown = Shown(client, file.save(tmp_path), tmp_path)
    assert [shown.at(time).place("cart")[0] for time in (0, 1.5, 3)] == approx([2, x, 10])


def test_a_rotation_takes_the_short_arc_steadily_and_keeps_a_mirror(client, tmp_path):
    file = Gltf()
    node = file.shape(scale=[1, -2, 1])
    keys = file.rows([(0, 0, 0, 32767), (0, 0, -23170, -23170)], "i2", normalized=True)
    file.animate(node, "rotation", [0, 1], keys, name="turn")
    shown = Shown(client, file.save(tmp_path), tmp_path).at(0.25, clip="turn")
    assert shown.place("nodes[0]", (1, 0, 0)) == approx(turned(22.5), abs=1e-4)
    assert shown.place("nodes[0]", (0, -0.5, 0)) == approx(turned(112.5), abs=1e-4)


def test_a_channel_outside_the_scene_only_lengthens_its_clip(client, tmp_path):
    file = Gltf(scenes=[{"nodes": [0]}])
    file.shape()
    file.animate(file.shape(), "translation", [0, 7], file.rows([(0, 0, 1), (0, 0, 2)]), name="a")
    path = file.save(tmp_path)
    assert info_as_written(path)["clips"] == [{"name": "a", "duration": 7}]
    assert Shown(client, path, tmp_path).at(3).height(0.1, 0.1) == approx(0)


def morphing(**node):
    """Two primitives, 5 apart, whose targets raise them by 1 and 10."""
    file = Gltf()
    targets = [{"POSITION": file.rows([(0, 0, rise)] * 3)} for rise in (1, 10)]
    corners = [[(x, 0, 0), (x + 1, 0, 0), (x, 1, 0)] for x in (0, 5)]
    file.shape(*(file.primitive(each, targets=targets) for each in corners), **node)
    file.json["meshes"][0]["weights"] = [0.5, 0.1]
    return file


@pytest.mark.parametrize(("node", "rest"), [({}, 1.5), ({"weights": [0, 0.3]}, 3)])
def test_morph_weights_reach_every_primitive(client, tmp_path, node, rest):
    file = morphing(**node)
    file.animate(0, "weights", [0, 2], file.rows([1, 0, 0, 1]))
    shown = Shown(client, file.save(tmp_path), tmp_path)
    assert [shown.height(x, 0.1) for x in (0.1, 5.1)] == approx([rest] * 2, abs=1e-4)
    shown.at(0.5)
    assert [shown.height(x, 0.1) for x in (0.1, 5.1)] == approx([0.75 + 2.5] * 2, abs=1e-4)


def test_instances_morph_together(client, tmp_path):
    file = morphing()
    places = {"attributes": {"TRANSLATION": file.rows([(0, 0, 0), (0, 3, 1)])}}
    file.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": places}
    file.animate(0, "weights", [0], file.rows([0, 1]))
    shown = Shown(client, file.save(tmp_path), tmp_path).at(0)
    assert [shown.height(0.1, 0.1), shown.height(5.1, 3.1)] == approx([10, 11], abs=1e-4)


def skinned(joint_count=6, strongest=5):
    """Joint N lies at a height of 10 N, was bound at N, and is outside the scene."""
    file = Gltf(scenes=[{"nodes": [0]}])
    attributes = {
        "JOINTS_0": file.rows([(0, 1, 2, 3)] * 3, "u1"),
        "WEIGHTS_0": file.rows([(5, 20, 10, 40)] * 3, "u1", normalized=True),
        "JOINTS_1": file.rows([(4, strongest, 999, 0)] * 3, "u2"),
        "WEIGHTS_1": file.rows([(60 / 255, 80 / 255, 0, 0)] * 3),
    }
    file.shape(file.primitive(attributes=attributes), skin=0, translation=[50, 50, 50])
    joints = [file.add("nodes", translation=[0, 0, 10 * n]) for n in range(joint_count)]
    binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -n, 1] for n in range(joint_count)]
    file.add("skins", joints=joints, inverseBindMatrices=file.rows(binds))
    return file


@pytest.mark.parametrize("last", [5, 255, 256])
def test_the_four_strongest_joints_move_a_vertex_wherever_its_node_is(client, tmp_path, last):
    shown = Shown(client, skinned(last + 1, last).save(tmp_path), tmp_path)
    mean = (1 * 20 + 3 * 40 + 4 * 60 + last * 80) / 200
    assert shown.height(0.1, 0.1) == approx(9 * mean, abs=1e-3)


def test_broken_motion_is_refused_with_its_place(tmp_path):
    assert "nodes[0].skin: it has 5 joints, but the mesh needs 6" in refusal(
        skinned(5).save(tmp_path)
    )
    for times, keys, says in [
        ([1, 0], [NO_TURN] * 2, "accessors[2]: key 1 is earlier"),
        ([0, 1], [NO_TURN], "animations[0].samplers[0].output: it has 1 rows, but needs 2"),
        ([0], [(0, 0, 0, 0)], "accessors[1]: key 0 is a quaternion of 0"),
        ([np.nan], [QUARTER_TURN], "accessors[2]: row 0 is not finite"),
    ]:
        file = Gltf()
        file.animate(file.shape(), "rotation", times, file.rows(keys))
        assert says in refusal(file.save(tmp_path))


# ---- Sample files ----


def test_simple_skin_bends_about_its_middle(client, tmp_path, corpus):
    shown = Shown(client, corpus / "gltf/SimpleSkin/SimpleSkin.gltf", tmp_path)
    assert shown.at(0.25).place("nodes[2]", (1, 0, 0)) - [0, 1, 0] == approx(turned(22.5), abs=1e-3)
    # A quarter turn about (0, 1) takes the top corners (-0.5, 2) and (0.5, 2) to x = -1. The vertex
    # (0.5, 1) follows each joint by half, so it lies midway to (0, 1.5).
    shown.at(1.25)
    assert shown.has_corner(-1, 1.5, inwards=(1, -1))
    assert shown.has_corner(-1, 0.5, inwards=(1, 1))
    assert shown.has_corner(0.25, 1.25, inwards=(-1, -1))


def test_interpolation_test_has_each_kind_of_key(client, tmp_path, corpus):
    shown = Shown(client, corpus / "gltf/InterpolationTest/InterpolationTest.glb", tmp_path)
    # The scales go from 1 to 0.5 between frames 1 and 10, at 24 a second, and the slopes are 0.
    quarter = (1 + 9 / 4) / 24
    for clip, node, scale in [
        ("Step Scale", "Cube", 1),
        ("Linear Scale", "Cube.001", 0.875),
        ("CubicSpline Scale", "Cube.002", 1 - 0.5 * 5 / 32),
    ]:
        assert shown.at(quarter, clip=clip).matrix(node)[0, 0] == approx(scale, abs=1e-5)
    # The second and third keys are -45 and -90 degrees, at frames 10 and 21.
    quarter = (10 + 11 / 4) / 24
    for clip, node, degrees in [
        ("Step Rotation", "Cube.003", -45),
        ("Linear Rotation", "Cube.005", -56.25),
    ]:
        x_axis = shown.at(quarter, clip=clip).matrix(node)[:3, 0]
        assert x_axis == approx(turned(degrees), abs=1e-5)
    # From 10 to 6 between frames 10 and 20.
    shown.at(12.5 / 24, clip="CubicSpline Translation")
    assert shown.place("Cube.008")[1] == approx(10 - 4 * 5 / 32, abs=1e-4)


def test_box_animated_holds_a_channel_that_has_ended(client, tmp_path, corpus):
    shown = Shown(client, corpus / "gltf/BoxAnimated/BoxAnimated.glb", tmp_path)
    # It rises by 2.52 in 1.25 s, makes a half turn about X in as long, and sinks until 89/24 s.
    assert shown.at(0.625).place("nodes[2]", (0, 1, 0)) == approx([0, 2.26, 0], abs=1e-5)
    assert abs(shown.at(1.875).place("nodes[2]", (0, 1, 0))) == approx([0, 2.52, 1], abs=1e-5)
    sinking = (2.5 + 89 / 24) / 2
    assert shown.at(sinking).place("nodes[2]", (0, 1, 0)) == approx([0, 0.26, 0], abs=1e-4)
