"""Orthographic and calibrated cameras, and precision near and far."""

import numpy as np
import pytest

from harness import WITH_NORMAL, f32, f64, u32
from reference import Pinhole, crossings, moved, project, quaternion, transform
from scenes import (
    ABOVE,
    CORNERS,
    FOV,
    TWO_TRIANGLES,
    add_mesh,
    add_square,
    assert_depth,
    assert_plane,
    assert_same,
    assert_squares,
    brief,
    look,
    rectangle,
    show,
)

CAMERA, DISC, SET = 50, 60, 70
LIKE_ABOVE = {"fx": 100, "fy": 100, "cx": 39.5, "cy": 39.5}
CALIBRATION = {"fx": 260, "fy": 250, "cx": 163.2, "cy": 117.6, "width": 320, "height": 240}
DISTORTIONS = {
    "none": None,
    "barrel": [-0.28, 0.07, 0, 0],
    "pincushion": [0.2, 0.05, 0, 0],
    "tangential": [0, 0, 0.02, -0.03],
    "five": [-0.3, 0.12, 0.002, -0.001, -0.02],
    "rational": [0.5, -0.1, 0.003, 0.002, 0.01, 0.8, 0.05, 0.02],
}


def overhead(**lens):
    return {"position": [0, 0, 10], **lens}


@pytest.mark.conformance
def test_an_orthographic_picture_has_one_scale_at_every_depth(scene):
    for id, (x, z) in enumerate([(-3, 9), (0, 0), (3, -5000), (-1, 11)], 1):
        add_square(scene, id, x, 1, z)
    picture = show(scene, camera=overhead(ortho_height=8))
    assert_squares(picture, {1: (-3, 1), 2: (0, 1), 3: (3, 1)})
    np.testing.assert_allclose(picture.depth[30, [10, 40, 70]], [1, 10, 5010], 1e-6)
    assert look(scene, camera=overhead(ortho_height=8, near=2, far=5000)).labels == {2}
    wide = look(scene, camera=overhead(ortho_height=8), width=120)
    np.testing.assert_array_equal(wide.label[:, 20:100], picture.label)


@pytest.mark.conformance
def test_an_oblique_orthographic_view_casts_parallel_rays(scene):
    add_square(scene, 1, scale=[4, 2, 1])
    view = Pinhole([5, -7, 4], [0, 0, 0], [0, 0, 1], width=40, height=30)
    camera = {"position": [5, -7, 4], "target": [0, 0, 0], "ortho_height": 3}
    right, down, forward = view.axes
    floor, expected = (CORNERS * [4, 2, 1])[TWO_TRIANGLES], np.empty((30, 40))
    for row, column in np.ndindex(30, 40):
        start = view.origin + 0.1 * ((column - 19.5) * right + (row - 14.5) * down)
        expected[row, column] = crossings(start, forward, floor).min()
    assert_depth(show(scene, view, camera=camera), expected)


@pytest.mark.conformance
def test_the_centre_of_the_top_left_pixel_is_zero_zero(scene):
    add_square(scene, 1, scale=0.02)
    scene.commit()
    for cx, cy in [(0, 0), (79, 0), (12, 63)]:
        picture = look(scene, camera=overhead(intrinsics=LIKE_ABOVE | {"cx": cx, "cy": cy}))
        assert np.argwhere(picture.label).tolist() == [[cy, cx]]


@pytest.mark.conformance
def test_each_focal_length_scales_its_own_axis(scene):
    add_square(scene, 1, 1, 1)
    picture = show(scene, camera=overhead(intrinsics=LIKE_ABOVE | {"fx": 200, "cy": 49.5}))
    assert_plane(picture.label, [(1, rectangle(1, -0.5, 3, 0.5))])


def test_the_calibrated_size_is_the_default_and_scales_to_any_other(scene):
    add_square(scene, 1, 1, 2)
    half = {"fx": 50, "fy": 25, "cx": 19.5, "cy": 9.5, "width": 40, "height": 20}
    assert_squares(show(scene, camera=overhead(intrinsics=half)), {1: (1, 2)})
    assert scene.render(camera=overhead(intrinsics=half)).color.shape == (20, 40, 4)


def test_giving_one_lens_field_switches_the_camera_to_it_and_nil_goes_back(scene):
    add_square(scene, 1, 1, 0, 5)
    scene.send("camera.create", id=CAMERA, **overhead(ortho_height=8))
    for update, lens in [
        ({"near": 1}, {"ortho_height": 8}),
        ({"intrinsics": LIKE_ABOVE}, {"intrinsics": LIKE_ABOVE}),
        ({"far": 50}, {"intrinsics": LIKE_ABOVE}),
        ({"intrinsics": None}, {}),
        ({"ortho_height": 4}, {"ortho_height": 4}),
        ({"fov_y_degrees": 70}, {"fov_y_degrees": 70}),
    ]:
        scene.send("camera.update", id=CAMERA, **update)
        picture = show(scene, camera=CAMERA)
        assert picture.labels == {1}
        np.testing.assert_array_equal(picture.label, look(scene, camera=overhead(**lens)).label)


def calibrated(distortion):
    """A camera whose frame is the world's, as OpenCV has it."""
    intrinsics = CALIBRATION | ({"distortion": distortion} if distortion else {})
    return {"axes": "opencv", "intrinsics": intrinsics}


@pytest.mark.parametrize("name", DISTORTIONS)
@pytest.mark.conformance
def test_markers_appear_where_opencv_projects_them(scene, name):
    camera = calibrated(DISTORTIONS[name])
    slopes = np.array(
        [[x, y, 1] for x in np.linspace(-0.8, 0.8, 17) for y in np.linspace(-0.6, 0.6, 13)]
    )
    dice = np.random.default_rng(0)
    slopes[:, :2] += dice.uniform(-0.01, 0.01, (len(slopes), 2))  # so that rounding averages out
    depths = dice.uniform(1, 9, (len(slopes), 1))
    turns = np.linspace(0, -2 * np.pi, 24, endpoint=False)
    rim = np.stack([np.cos(turns), np.sin(turns), 0 * turns], axis=1)
    add_mesh(scene, DISC, {"position": 0.025 * rim}, primitive="triangle_fan")
    scene.send(
        "instances.create", id=SET, position=f32(slopes * depths), scale=f32(depths * [1, 1, 1])
    )
    add_square(scene, 1, mesh=DISC, instances=SET)
    scene.commit()
    picture = scene.render(camera=camera, planes=WITH_NORMAL)

    pixels = project(slopes, **camera["intrinsics"])
    whole = np.flatnonzero(((pixels > 10) & (pixels < [309, 229])).all(axis=1))
    assert len(whole) > 70
    misses = []
    for marker in whole:
        covered = picture.instance == marker
        misses.append(np.argwhere(covered).mean(axis=0)[::-1] - pixels[marker])
        np.testing.assert_allclose(picture.depth[covered], depths[marker, 0], 1e-5)
    assert np.abs(misses).max() < 0.4
    assert np.abs(np.mean(misses, axis=0)).max() < 0.1


@pytest.mark.parametrize("name", DISTORTIONS)
def test_pick_inverts_opencvs_projection_and_the_picture_is_filled_to_its_corners(scene, name):
    camera = calibrated(DISTORTIONS[name])
    add_square(scene, 1, z=4, scale=[50, 50, -1])
    scene.commit()
    assert scene.render(camera=camera, planes=["label"]).label.all()
    for x, y in [(0, 0), (319, 0), (0, 239), (319, 239), (163.2, 117.6), (40.25, 200.5)]:
        hit = scene.call("pick", camera=camera, x=x, y=y)
        assert project(hit["position"], **camera["intrinsics"]) == pytest.approx([x, y], abs=0.01)


@pytest.mark.conformance
def test_pixels_that_the_distortion_never_reaches_are_empty(scene):
    # r - r^3 is greatest at r = 0.577, where it is 0.385: 38.5 pixels from the centre.
    camera = overhead(intrinsics=LIKE_ABOVE | {"distortion": [-1, 0, 0, 0]})
    add_square(scene, 1, scale=100)
    picture = show(scene, camera=camera, background=[0, 0, 1])
    radius = np.hypot(*(np.mgrid[:80, :80] - 39.5))
    assert picture.label[radius < 37].all()
    assert not picture.label[radius > 39].any()
    assert (picture.color[0, 0].tolist(), picture.depth[0, 0]) == ([0, 0, 255, 255], np.inf)
    assert scene.call("pick", **ABOVE.request | {"camera": camera}, x=0, y=0) is None


def test_a_calibrated_camera_rides_on_another_clients_node(join):
    car, sensor = join(), join()
    car.send("node.create", id=1, name="car")
    car.send("mesh.create", id=2, shape="sphere", size=0.3)
    car.send("node.create", id=3, mesh=2, position=[1, 0.5, 6])
    car.commit()
    sensor.send("camera.create", id=1, parent="car", position=[0.2, 0, 0], **calibrated(None))
    sensor.commit()
    for place, degrees in [([0, 0, 0], 0), ([1, 1, -1], 15)]:
        car.send("node.update", id=1, position=place, rotation_xyzw=quaternion([0, 1, 1], degrees))
        car.commit()
        pose = transform(place, [0, 1, 1], degrees) @ transform([0.2, 0, 0])
        expected = project(moved(np.linalg.inv(pose), [1, 0.5, 6]), **CALIBRATION)
        centre = np.argwhere(sensor.render(camera=1, planes=["label"]).label).mean(axis=0)[::-1]
        assert centre == pytest.approx(expected, abs=0.3)


BAD_CAMERAS = [
    {"position": [1, 2, 3], "target": [1, 2, 3]},
    {"near": 5, "far": 5},
    {"near": 6, "far": 5, "ortho_height": 1},
    {"ortho_height": 0},
    {"ortho_height": 2, "fov_y_degrees": 30},
    {"ortho_height": 2, "intrinsics": LIKE_ABOVE},
    {"fov_y_degrees": 30, "intrinsics": LIKE_ABOVE},
    {"intrinsics": LIKE_ABOVE | {"fx": 0}},
    {"intrinsics": {"fx": 100, "fy": 100}},
    {"intrinsics": LIKE_ABOVE | {"width": 80}},
    {"intrinsics": LIKE_ABOVE | {"distortion": [0.1] * 3}},
    {"intrinsics": LIKE_ABOVE | {"distortion": [0.1] * 9}},
]


@pytest.mark.parametrize("fields", BAD_CAMERAS, ids=str)
def test_a_bad_camera_is_refused_everywhere_and_changes_nothing(scene, fields):
    add_square(scene, 1, 1)
    scene.send("camera.create", id=CAMERA, **ABOVE.fields)
    before = show(scene, camera=CAMERA)
    scene.send("camera.update", id=CAMERA, **fields)
    scene.send("camera.create", id=51, **fields)
    assert brief(scene.commit_errors() + scene.errors) == [
        ("bad_argument", "camera.update", CAMERA),
        ("bad_argument", "camera.create", 51),
    ]
    assert_same(look(scene, camera=CAMERA), before)
    for command, more in [("render", {}), ("query.frustum", {}), ("pick", {"x": 0, "y": 0})]:
        assert scene.refusal(command, camera=fields, **more)["code"] == "bad_argument"


def test_a_calibrated_size_over_the_limit_is_refused(client):
    huge = LIKE_ABOVE | {"width": 1 << 40, "height": 1 << 40}
    assert client.refusal("render", camera={"intrinsics": huge})["code"] == "limit"


DEPTHS = [0.01, 0.1, 1, 10, 100, 1000, 10_000]
LENSES = {
    "perspective": {"fov_y_degrees": FOV},
    "calibrated": {"intrinsics": LIKE_ABOVE},
    "orthographic": {"ortho_height": 8},
}


def add_target(scene, id, lens, x, depth):
    """A square that looks like one at (x, 0) on the ground, to a camera at the origin."""
    size = 1 if lens == "orthographic" else depth / 10
    add_square(scene, id, x * size, 0, -depth, scale=size)


@pytest.mark.parametrize("lens", LENSES)
@pytest.mark.conformance
def test_depth_is_exact_from_a_centimetre_to_ten_kilometres_in_one_picture(scene, lens):
    for id, depth in enumerate(DEPTHS, 1):
        add_target(scene, id, lens, id - 4, depth)
    picture = show(scene, camera=LENSES[lens])
    assert_squares(picture, {id: (id - 4, 0) for id in range(1, 8)})
    for id, depth in enumerate(DEPTHS, 1):
        np.testing.assert_allclose(picture.depth[picture.label == id], depth, 5e-7)


@pytest.mark.parametrize("nearer_first", [True, False])
@pytest.mark.parametrize("lens", LENSES)
@pytest.mark.conformance
def test_surfaces_a_hair_apart_are_ordered_rightly_at_every_depth(scene, lens, nearer_first):
    for id, depth in enumerate(DEPTHS, 1):
        gap = 0.01 if lens == "orthographic" else depth * 1e-6  # a centimetre at 10 km
        pair = [(id, depth), (10 + id, depth + gap)]
        for label, distance in pair if nearer_first else pair[::-1]:
            add_target(scene, label, lens, id - 4, distance)
    assert_squares(show(scene, camera=LENSES[lens]), {id: (id - 4, 0) for id in range(1, 8)})


def test_a_far_object_out_of_view_costs_an_orthographic_camera_no_precision(scene):
    add_square(scene, 1)
    add_square(scene, 2, z=0.01)
    add_square(scene, 3, 6e6, z=-6e6)
    scene.commit()
    camera = {"position": [0, 0, 10], "ortho_height": 4}
    assert look(scene, camera=camera).labels == {2}


def test_shadows_stay_sharp_when_an_orthographic_camera_stands_far_back(scene):
    add_square(scene, 1, scale=100, skin=None)
    add_square(scene, 2, -0.1, z=0.1, scale=0.05, skin=None)
    scene.send("light.create", id=3, direction=[1, 0, -1])
    scene.commit()
    for distance in [2, 40]:
        camera = {"position": [0, -distance, distance], "target": [0, 0, 0], "ortho_height": 0.4}
        row = look(scene, camera=camera).color[40, :, 0]
        # The shadow is 5 cm wide, around the origin: 10 of the 80 pixels.
        assert row[37:43].max() < 10
        assert row[47:].min() > 200


@pytest.mark.parametrize("lens", ["perspective", "orthographic"])
@pytest.mark.conformance
def test_a_scene_six_thousand_kilometres_out_is_steady_to_a_millimetre(scene, lens):
    site = np.array([4_100_000.123, -3_200_000.456, 3_000_000.789])
    scene.send("node.create", id=1, position=site.tolist(), rotation_xyzw=quaternion([0, 0, 1], 90))
    scene.send("instances.create", id=SET, position=f32([0.02, 0, 0]), scale=f32([0.01] * 3))
    add_square(scene, 2, parent=1, instances=SET)
    add_square(scene, 3, scale=0.01)
    scene.send("node.poses", ids=u32([3]), position_f64=f64(site))
    optics = {"fov_y_degrees": FOV} if lens == "perspective" else {"ortho_height": 0.08}
    scene.send("camera.create", id=CAMERA, **optics)
    for step in range(5):  # a pixel is a millimetre
        eye = (site + np.array([step / 1000, 0, 0.1])).tolist()
        scene.send("camera.update", id=CAMERA, position=eye)
        picture = show(scene, camera=CAMERA)
        assert_squares(picture, {2: (-step / 10, 2), 3: (-step / 10, 0)})
        np.testing.assert_allclose(picture.depth[picture.label != 0], 0.1, atol=1e-6)
        hit = scene.call("raycast", origin=eye, direction=[0, 0, -1])
        assert hit["distance"] == pytest.approx(0.1, abs=1e-6)
    assert scene.call("raycast", origin=[eye[0] + 0.0015, *eye[1:]], direction=[0, 0, -1]) is None
