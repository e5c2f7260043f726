"""Colour, lighting, culling, depth settings and textures."""

import numpy as np
import pytest

from harness import f32, u8, u32
from reference import Pinhole, quaternion
from scenes import (
    BLACK,
    BLUE,
    CORNER_UVS,
    CORNERS,
    GREEN,
    RED,
    TWO_TRIANGLES,
    WHITE,
    add_mesh,
    add_square,
    add_texture,
    assert_near,
    assert_plane,
    at,
    attribute,
    enlarged,
    show,
    square,
)

pytestmark = pytest.mark.conformance

NODE, SKIN, TEXTURE, SET, BLANK, MESH = 1, 2, 3, 4, 5, 10
QUARTERS = [[RED, GREEN], [BLUE, WHITE]]


def test_an_unlit_surface_comes_back_with_exactly_its_colour(scene):
    levels = np.arange(256)
    colors = np.stack([levels, 255 - levels, levels * 7 % 256, 0 * levels + 255], axis=1)
    places = [(n % 16 / 2 - 3.75, 3.75 - n // 16 / 2) for n in range(256)]
    for n, (place, color) in enumerate(zip(places, colors / 255, strict=True)):
        scene.send("skin.create", id=1000 + n, lit=False, color=color[:3].tolist())
        add_square(scene, 1 + n, *place, scale=0.5, skin=1000 + n)
    expected = colors.reshape(16, 16, 4).repeat(5, axis=0).repeat(5, axis=1)
    np.testing.assert_array_equal(show(scene).color, expected)


def test_vertex_instance_node_and_skin_colours_multiply(scene):
    vertex, node, skin = [0.9, 1, 0.5, 1], [1, 0.5, 0.8, 0.8], [0.7, 0.9, 1, 0.75]
    instance = [200, 255, 230, 240]
    add_mesh(scene, MESH, {"position": CORNERS, "color": [vertex] * 4}, primitive="triangle_fan")
    scene.send("skin.create", id=SKIN, lit=False, color=skin)
    scene.send("instances.create", id=SET, color=u8(instance))
    add_square(scene, NODE, mesh=MESH, skin=SKIN, instances=SET, color=node)
    assert_near(show(scene).color[square()], np.prod([vertex, instance, node, skin], axis=0))


@pytest.mark.parametrize(("cull", "seen"), [(None, {1}), ("front", {5}), ("none", {1, 5})])
def test_back_faces_are_culled_unless_the_skin_says_otherwise(scene, cull, seen):
    scene.send("skin.create", id=SKIN, cull=cull)
    add_square(scene, 1, -1, skin=SKIN)
    add_square(scene, 5, 1, skin=SKIN, rotation_xyzw=[1, 0, 0, 0])
    assert show(scene).labels == seen


@pytest.mark.parametrize("heights", [(0, 1), (1, 0), (0, 0.001)])
def test_the_nearer_surface_hides_the_farther(scene, heights):
    for id, z in enumerate(heights, 1):
        add_square(scene, id, z=z)
    assert show(scene).label[at(0, 0)] == 1 + np.argmax(heights)


def test_without_depth_test_a_surface_shows_over_nearer_and_later_ones(scene):
    scene.send("skin.create", id=SKIN, lit=False, depth_test=False, color=[1, 0, 0])
    add_square(scene, 1, skin=SKIN)
    add_square(scene, 5, z=2, scale=9)
    assert_plane(show(scene).color, [(RED, square())], WHITE)


def test_without_depth_write_a_surface_hides_nothing_drawn_after_it(scene):
    for id, color, z in [(1, [1, 0, 0], 2), (5, [0, 1, 0], 0)]:
        scene.send("skin.create", id=10 + id, lit=False, depth_write=False, color=color)
        add_square(scene, id, z=z, skin=10 + id, scale=9 if id == 1 else 1)
    assert_plane(show(scene).color, [(GREEN, square())], RED)


def brightness_when_tilted(scene, axis, degrees, **fields):
    scene.send("draw", mesh=MESH, rotation_xyzw=quaternion(axis, degrees), scale=3, **fields)
    return int(show(scene).color[at(0, 0)][0])


@pytest.mark.parametrize("normals", [{}, {"normal": [[0, 0, 5]] * 4}], ids=["flat", "normals"])
def test_the_headlight_is_brightest_face_on_and_favours_no_side(scene, normals):
    add_mesh(scene, MESH, {"position": CORNERS} | normals, primitive="triangle_fan")
    falling = [brightness_when_tilted(scene, [1, 0, 0], degrees) for degrees in [0, 30, 55, 75]]
    assert falling[0] > falling[1] > falling[2] > falling[3] > 0
    for axis in [[-1, 0, 0], [0, 1, 0], [-1, -1, 0]]:
        assert_near(brightness_when_tilted(scene, axis, 55), falling[2])

    scene.send("skin.create", id=SKIN, cull="none")
    assert_near(brightness_when_tilted(scene, [1, 0, 0], 180 + 55, skin=SKIN), falling[2])


def test_the_headlight_follows_the_camera(scene):
    scene.send("mesh.create", id=MESH, shape="box", size=3)
    scene.send("node.create", id=NODE, mesh=MESH, color=[0.8, 0.4, 0])
    eyes = [[10, 0, 0], [0, -10, 0], [-10, 0, 0]]
    colors = [show(scene, Pinhole(eye, [0, 0, 0], [0, 0, 1])).color[40, 40] for eye in eyes]
    assert_near(colors, colors[0])
    assert colors[0][0] > colors[0][1] > colors[0][2] == 0


def test_lines_without_normals_are_unlit(scene):
    add_mesh(scene, MESH, {"position": [[-2, 0.05, 0], [2, 0.05, 0]]}, primitive="lines")
    scene.send("node.create", id=NODE, mesh=MESH, color=[0.2, 0.4, 0.6])
    assert show(scene).color[39, 40].tolist() == [51, 102, 153, 255]


def add_textured(scene, texels, uvs=None, texture=None, **stage):
    """A square that fills the view."""
    add_texture(scene, TEXTURE, texels, **texture or {})
    scene.send("skin.create", id=SKIN, lit=False, stages=[{"texture": TEXTURE, **stage}])
    attributes = {"position": CORNERS * 8} | (uvs or {"uv0": CORNER_UVS})
    add_mesh(scene, MESH, attributes, primitive="triangle_fan")
    add_square(scene, NODE, mesh=MESH, skin=SKIN)


def test_a_texture_shown_texel_for_pixel_comes_back_as_it_was_sent(scene):
    texels = np.random.default_rng(1).integers(0, 256, (80, 80, 4))
    add_textured(scene, texels)
    assert_near(show(scene).color, texels)


@pytest.mark.parametrize(
    ("format", "channels"),
    [("rgb8", [0, 1, 2, 3]), ("grey8", [0, 0, 0, 1]), ("grey_alpha8", [0, 0, 0, 1])],
)
def test_texture_rows_are_packed_in_every_format(scene, format, channels):
    size = {"rgb8": 3, "grey8": 1, "grey_alpha8": 2}[format]
    texels = np.random.default_rng(2).integers(0, 256, (4, 5, size))
    add_textured(scene, texels, texture={"format": format}, filter="nearest")
    with_alpha = np.dstack([texels, np.full((4, 5), 255)])
    np.testing.assert_array_equal(show(scene).color, enlarged(with_alpha[..., channels]))


def test_a_texture_is_filtered_linearly_and_repeats_unless_told(scene):
    add_textured(scene, [[BLACK, WHITE]])
    u = (np.arange(80) + 0.5) / 80
    assert_near(show(scene).color[40, :, 0], np.interp(u, [0.25, 0.75], [0, 255], period=1), 2)


@pytest.mark.parametrize(
    ("wrap", "order"), [("repeat", [0, 1, 0, 1]), ("clamp", [0, 1, 1, 1]), ("mirror", [0, 1, 1, 0])]
)
def test_wrap_says_what_lies_outside_the_texture(scene, wrap, order):
    add_textured(scene, QUARTERS, {"uv0": CORNER_UVS * 2}, filter="nearest", wrap=wrap)
    np.testing.assert_array_equal(show(scene).color, enlarged(np.array(QUARTERS)[order][:, order]))


@pytest.mark.parametrize("uv", [1, 7])
def test_a_stage_chooses_its_texture_coordinates(scene, uv):
    uvs = {"uv0": CORNER_UVS * 0, f"uv{uv}": CORNER_UVS}
    add_textured(scene, QUARTERS, uvs, filter="nearest", uv=uv)
    np.testing.assert_array_equal(show(scene).color, enlarged(QUARTERS))


@pytest.mark.parametrize(
    ("format", "dtype", "one"),
    [("f32x2", "<f4", 1), ("u16x2", "<u2", 65535), ("i16x2", "<i2", 32767), ("u8x2", "u1", 255)],
)
def test_a_third_uv_set_is_read_in_any_format_and_from_a_base_vertex(client, format, dtype, one):
    def after_three(values):
        return np.pad(values, [(3, 0), (0, 0)])

    uvs = (after_three(CORNER_UVS) * one).astype(dtype).tobytes()
    for id, data in [(11, f32(after_three(CORNERS * 8))), (12, f32([0] * 14)), (13, uvs)]:
        client.send("buffer.create", id=id, kind="vertex", data=data)
    client.send("buffer.create", id=14, kind="index", data=u32(TWO_TRIANGLES))
    zeros = attribute(12, "f32x2")
    vertices = {"position": attribute(11), "uv0": zeros, "uv1": zeros, "uv5": attribute(13, format)}
    indices = {"buffer": 14, "format": "u32"}
    client.send("mesh.create", id=MESH, vertices=vertices, indices=indices, base_vertex=3)
    add_texture(client, BLANK, [[WHITE]])
    add_texture(client, TEXTURE, QUARTERS)
    stages = [{"texture": BLANK, "uv": uv} for uv in (0, 1)]
    stages.append({"texture": TEXTURE, "uv": 5, "filter": "nearest"})
    client.send("skin.create", id=SKIN, lit=False, stages=stages)
    client.send("node.create", id=NODE, mesh=MESH, skin=SKIN)
    np.testing.assert_array_equal(show(client).color, enlarged(QUARTERS))


def test_the_base_stage_multiplies_the_colour(scene):
    add_textured(scene, [[[200, 100, 50, 255]]], mode="base")
    scene.send("node.update", id=NODE, color=[0.5, 1, 0.2])
    assert_near(show(scene).color, [100, 100, 10, 255])


def test_instances_offset_their_texture_coordinates(scene):
    add_textured(scene, QUARTERS, {"uv0": CORNER_UVS / 2}, filter="nearest")
    scene.send(
        "instances.create",
        id=SET,
        position=f32([[-2, 0, 0], [0, 0, 0], [2, 0, 0]]),
        scale=f32([1 / 8] * 9),
        uv_offset=f32([[0, 0], [0.5, 0], [0, 0.5]]),
    )
    scene.send("node.update", id=NODE, instances=SET)
    regions = [(RED, square(-2)), (GREEN, square(0)), (BLUE, square(2))]
    assert_plane(show(scene).color, regions, BLACK)


@pytest.mark.parametrize("mipmaps", [True, False])
def test_mipmaps_keep_a_distant_texture_smooth(scene, mipmaps):
    noise = np.random.default_rng(3).integers(0, 2, (1024, 1024, 1)) * 255
    add_textured(scene, noise, texture={"format": "grey8", "mipmaps": mipmaps})
    assert (show(scene).color[..., 0].std() < 20) == mipmaps


def test_the_plane_shape_shows_a_texture_upright(scene):
    add_textured(scene, QUARTERS, filter="nearest")
    scene.send("mesh.create", id=20, shape="plane", size=8)
    scene.send("node.update", id=NODE, mesh=20)
    np.testing.assert_array_equal(show(scene).color, enlarged(QUARTERS))
