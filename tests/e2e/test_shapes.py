"""The built-in shapes, against the solids that they stand for."""

import numpy as np
import pytest

from reference import Pinhole
from scenes import ABOVE, assert_alike, assert_plane, at, rectangle, show

SHAPE, NODE, SKIN = 1, 2, 3
ROUND = ["sphere", "cylinder", "cone", "capsule", "arrow"]
CLOSED = ["box", "pyramid", *ROUND]

# In coordinates that run from -1 to 1 across the shape. The capsule is twice as long as wide.
SOLIDS = {
    "box": lambda x, y, z: (abs(x) <= 1) & (abs(y) <= 1) & (abs(z) <= 1),
    "sphere": lambda x, y, z: x * x + y * y + z * z <= 1,
    "cylinder": lambda x, y, z: (np.hypot(x, y) <= 1) & (abs(z) <= 1),
    "cone": lambda x, y, z: (np.hypot(x, y) <= (1 - z) / 2) & (z >= -1),
    "pyramid": lambda x, y, z: (np.maximum(abs(x), abs(y)) <= (1 - z) / 2) & (z >= -1),
    "capsule": lambda x, y, z: x * x + y * y + np.maximum(2 * abs(z) - 1, 0) ** 2 <= 1,
}
OBLIQUE = [
    Pinhole(eye, [0, 0, 0], [0, 0, 1], 35, 48, 48) for eye in [[6, -7, 4], [-7, 4, -6], [1, 10, 0]]
]
SIDE = Pinhole([0, -100, 0], [0, 0, 0], [0, 0, 1], 3, 200, 200)


def add_shape(client, shape, **fields):
    client.send("mesh.create", id=SHAPE, shape=shape, **fields)
    client.send("node.create", id=NODE, mesh=SHAPE)


@pytest.mark.parametrize("shape", SOLIDS)
def test_a_shape_lies_between_its_solid_shrunk_and_grown(client, shape):
    size = np.array([2, 2, 4] if shape == "capsule" else [3, 2, 4])
    add_shape(client, shape, size=size.tolist())

    def depth(view, scale):
        a, b, c = size / 2 * scale
        return view.depth_of_solid(
            lambda x, y, z: SOLIDS[shape](x / a, y / b, z / c), np.arange(7, 13, 0.01)
        )

    for view in OBLIQUE:
        seen, inner, outer = show(client, view).depth, depth(view, 0.97), depth(view, 1.03)
        assert np.isfinite(inner).sum() > 150
        assert (seen <= inner).all()
        assert (seen >= outer - 0.01).all()


@pytest.mark.parametrize("shape", CLOSED)
def test_a_shape_is_centred_and_size_gives_its_full_extents(client, shape):
    add_shape(client, shape, size=[1, 2, 4])
    views = [SIDE, Pinhole([100, 0, 0], [0, 0, 0], [0, 0, 1], 3, 200, 200)]
    points = np.vstack([view.points(show(client, view).depth) for view in views])
    np.testing.assert_allclose(points.min(axis=0), [-0.5, -1, -2], atol=0.08)
    np.testing.assert_allclose(points.max(axis=0), [0.5, 1, 2], atol=0.08)


@pytest.mark.parametrize("shape", CLOSED)
def test_a_shape_is_closed_and_faces_outward(client, shape):
    add_shape(client, shape, size=[2, 2, 4])
    client.send("skin.create", id=SKIN, cull="none")
    for view in OBLIQUE:
        client.send("node.update", id=NODE, skin=None)
        culled = show(client, view)
        client.send("node.update", id=NODE, skin=SKIN)
        assert_alike(culled, show(client, view))


@pytest.mark.parametrize("shape", CLOSED)
def test_a_shapes_normals_suit_its_surface(client, shape):
    """Under the headlight, brightness rises with how squarely the surface faces the camera."""
    view = Pinhole([50, -70, 50], [0, 0, 0], [0, 0, 1], 3, 160, 160)
    add_shape(client, shape, size=[3, 2, 4], **({"segments": 128} if shape in ROUND else {}))
    picture = show(client, view)
    depth = np.where(np.isfinite(picture.depth), picture.depth, np.nan)
    pixel = np.linalg.norm(view.rays[0, 1] - view.rays[0, 0]) * np.nanmean(depth)
    down, across = np.gradient(depth / pixel)
    facing = 1 / np.sqrt(1 + down**2 + across**2)
    smooth = np.hypot(*np.gradient(facing)) < 0.02
    linear = (picture.color[..., 0] / 255) ** 2.2
    assert np.corrcoef(facing[smooth], linear[smooth])[0, 1] > 0.98


def test_the_arrow_is_a_shaft_with_a_head_that_points_up(client):
    add_shape(client, "arrow", size=[1, 1, 4])
    widths = np.isfinite(show(client, SIDE).depth).sum(axis=1)
    widths = widths[widths > 0]
    widest = widths.argmax()
    assert widths[0] < widths[-1] < 0.7 * widths[widest]
    assert widest < len(widths) / 2
    assert np.ptp(widths[len(widths) // 2 : -2]) <= 2


@pytest.mark.parametrize("size", [[4, 2], [4, 2, 0], [4, 2, 7]])
def test_the_plane_is_flat_and_faces_up(client, size):
    add_shape(client, "plane", size=size)
    picture = show(client)
    assert_plane(picture.label, [(NODE, rectangle(-2, -1, 2, 1))])
    assert picture.depth[at(0, 0)] == pytest.approx(10)
    assert show(client, Pinhole([0, 0, -10], [0, 0, 0], [0, 1, 0])).labels == set()


@pytest.mark.parametrize(("fields", "side"), [({}, 1), ({"size": 3}, 3)])
def test_size_is_one_metre_unless_given_and_one_number_stands_for_three(client, fields, side):
    add_shape(client, "box", **fields)
    points = ABOVE.points(show(client).depth)
    np.testing.assert_allclose(points.max(axis=0), side / 2, atol=0.1)


def test_segments_divide_a_plane(client):
    add_shape(client, "plane", segments=5)
    assert show(client).stats["triangles"] == 2 * 5 * 5


@pytest.mark.parametrize("segments", [3, 4, 6, 64])
def test_segments_make_a_cylinder_a_regular_prism(client, segments):
    add_shape(client, "cylinder", size=[6, 6, 0.001], segments=segments)
    area = np.isfinite(show(client, width=400, height=400).depth).sum() / 50**2
    assert area == pytest.approx(segments / 2 * 3**2 * np.sin(2 * np.pi / segments), rel=0.02)
