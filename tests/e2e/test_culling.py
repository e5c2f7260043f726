"""Culling leaves out what cannot be seen, and never changes a pixel."""

import numpy as np
import pytest

from harness import WITH_NORMAL, f32, u8
from jumble import (
    CUBE_FACES,
    GHOST_SKINS,
    SEE_THROUGH_SKINS,
    SWAYING_SKINS,
    WIDE_SKINS,
    Jumble,
    tiles,
)
from reference import Pinhole, unit
from scenes import ABOVE, SQUARE_VERTICES, add_mesh, add_square, assert_same, look

pytestmark = pytest.mark.occlusion

BOX, SKIN, SET = 100, 110, 120
SHARP = Pinhole(**ABOVE.fields, width=800, height=800)  # a centimetre a pixel, on the ground


def compare(client, view=ABOVE, **fields):
    """The pictures with frustum and with occlusion culling, which must equal that with none."""
    fields |= {"planes": WITH_NORMAL}
    occlusion, frustum, none = (
        look(client, view, culling=culling, **fields)
        for culling in ["occlusion", "frustum", "none"]
    )
    for picture in [frustum, occlusion]:
        assert_same(picture, none)
        assert sum(counts(picture)[:2]) == sum(counts(none)[:2])
    assert frustum.stats["objects_occluded"] == none.stats["objects_occluded"] == 0
    return frustum, occlusion


def counts(picture):
    return [picture.stats[f"objects_{fate}"] for fate in ["drawn", "culled", "occluded"]]


def occluded(client, view=ABOVE, **fields):
    """Commits, and returns the picture with occlusion culling."""
    client.commit()
    return compare(client, view, **fields)[1]


@pytest.fixture
def walled(scene):
    """A wall (1) at z = 5 that hides -2..2 on the ground, and a box (2) in the middle of that."""
    scene.send("mesh.create", id=BOX, shape="box")
    add_square(scene, 1, z=5, scale=2)
    add_square(scene, 2, mesh=BOX)
    return scene


def test_nodes_outside_the_frustum_are_culled_on_every_side(scene):
    inside = [(0, 0, 0), (4.4, 0, 0), (-4.4, 0, 0), (0, 4.4, 0), (0, -4.4, 0)]
    outside = [
        (4.6, 0, 0),
        (-4.6, 0, 0),
        (0, 4.6, 0),
        (0, -4.6, 0),
        (0, 0, 11),
        (0, 0, 9),
        (2, 2, -9),
    ]
    for id, place in enumerate(inside + outside, 1):
        add_square(scene, id, *place)
    add_square(scene, 99, visible=False)
    scene.commit()
    camera = ABOVE.fields | {"near": 2, "far": 15}
    frustum, _ = compare(scene, camera=camera)
    assert (frustum.labels, counts(frustum)) == ({1, 2, 3, 4, 5}, [5, 7, 0])
    assert frustum.stats["triangles"] == 10
    assert counts(look(scene, camera=camera, culling="none")) == [12, 0, 0]


def test_instances_outside_the_frustum_are_culled_within_their_set(scene):
    places = np.array([[x, y, 0] for x in range(-100, 100) for y in range(-100, 100)])
    places = np.random.default_rng(0).permutation(places)
    scene.send("instances.create", id=SET, position=f32(places), scale=f32([[0.4] * 3] * 40_000))
    add_square(scene, 1, 0.5, 0.5, instances=SET)
    scene.commit()
    frustum, _ = compare(scene)
    in_view = np.flatnonzero((np.abs(places[:, :2] + 0.5) < 4).all(axis=1))
    assert np.unique(frustum.instance)[:-1].tolist() == in_view.tolist()
    drawn, culled, _ = counts(frustum)
    assert len(in_view) == 64 <= drawn < 1000
    assert drawn + culled == 40_000


def test_what_moves_into_view_is_drawn_at_once(scene):
    scene.send("instances.create", id=SET, position=f32([[x, 50, 0] for x in range(500)]))
    scene.send("node.create", id=9)
    add_square(scene, 1, 50, parent=9)
    add_square(scene, 2, instances=SET)
    add_square(scene, 3, 0, -9)
    assert occluded(scene).labels == set()
    scene.send("node.update", id=9, position=[-52, 0, 0])
    assert occluded(scene).labels == {1}
    scene.send("instances.update", id=SET, first=321, position=f32([2, 0, 0]))
    assert occluded(scene).labels == {1, 2}
    scene.send("instances.update", id=SET, first=321, visible=u8([0]))
    scene.send("buffer.update", id=SQUARE_VERTICES, offset=24, data=f32([0.5, 9, 0]))
    assert occluded(scene).labels == {1, 3}


def test_culling_stays_tight_after_the_scene_moves_across_the_globe(scene):
    scene.send("node.create", id=5000)
    for id, x in enumerate(range(-40, 41, 2), 1):
        add_square(scene, id, x, parent=5000)
    drawn = []
    for x in [0, 6e6]:
        scene.send("node.update", id=5000, position=[x, 0, 0])
        scene.commit()
        drawn.append(look(scene, camera=ABOVE.fields | {"parent": 5000}).stats["objects_drawn"])
    assert drawn == [5, 5]


def test_a_box_behind_a_wall_is_occluded_by_default_and_only_while_the_wall_is_there(walled):
    assert counts(occluded(walled)) == counts(look(walled)) == [1, 1, 1]
    for change, undo in [
        ({"visible": False}, {"visible": True}),
        ({"position": [2, 0, 5]}, {"position": [0, 0, 5]}),
        ({"position": [0, 0, -1]}, {"position": [0, 0, 5]}),
        ({"scale": [2, 2, -2]}, {"scale": 2}),
    ]:
        walled.send("node.update", id=1, **change)
        assert 2 in occluded(walled).labels
        walled.send("node.update", id=1, **undo)
        assert counts(occluded(walled)) == [1, 1, 1]


def test_instances_are_occluded_within_their_set_and_by_other_instances(scene):
    crowd = [[x, y, 0] for x in np.linspace(-1.5, 1.5, 30) for y in np.linspace(-1.5, 1.5, 30)]
    scales = [[0.1] * 3] * 901 + [[2] * 3]
    places = f32([*crowd, [3, 0, 0], [0, 0, 5]])
    scene.send("instances.create", id=SET, position=places, scale=f32(scales))
    add_square(scene, 1, instances=SET)
    picture = occluded(scene, SHARP)
    assert np.unique(picture.instance)[:-1].tolist() == [900, 901]
    assert picture.stats["objects_occluded"] > 750


def test_two_walls_that_overlap_hide_what_neither_hides_alone(walled):
    walled.send("node.update", id=1, position=[-0.9, 0, 5])
    add_square(walled, 3, 0.9, 0, 5.1, scale=2)
    assert counts(occluded(walled)) == [2, 1, 1]


@pytest.mark.parametrize("side", [(1, 0), (-1, 0), (0, 1), (0, -1)], ids=str)
def test_a_square_that_peeks_out_by_one_pixel_is_kept(walled, side):
    x, y = np.multiply(side, 1.51).tolist()
    add_square(walled, 3, x, y)
    picture = occluded(walled, SHARP)
    assert np.count_nonzero(picture.label == 3) == 100
    assert counts(picture) == [2, 1, 1]


def test_a_box_seen_through_a_gap_one_pixel_wide_is_kept(walled):
    walled.send("node.update", id=1, position=[-1, 0, 5])
    add_square(walled, 3, 1.005, 0, 5, scale=2)
    seen = occluded(walled, SHARP).label == 2
    assert np.flatnonzero(seen.any(axis=0)).tolist() == [400]


def test_a_box_seen_through_a_hole_in_one_mesh_is_kept(walled):
    add_mesh(walled, 10, {"position": tiles(21, lambda x, y: (x, y) != (10, 10))})
    walled.send("node.update", id=1, mesh=10, scale=0.7)
    assert 0 < np.count_nonzero(occluded(walled, SHARP).label == 2) < 100


def test_what_pokes_through_or_ties_with_a_wall_is_kept(scene):
    add_square(scene, 1, 0.5, 0, 5, scale=0.2)
    add_square(scene, 2, z=5, scale=3)
    add_square(scene, 3, -0.5, 0, 5.0001, scale=0.2)
    assert occluded(scene).labels == {1, 2, 3}


@pytest.mark.parametrize(
    "skin",
    [
        {"cull": "front"},
        {"depth_write": False},
        {"blend": "alpha", "color": [1, 1, 1, 0.5]},
        {"blend": "additive"},
        {"blend": "cutout", "color": [1, 1, 1, 0.1]},
        {"wireframe": True},
    ],
    ids=str,
)
def test_a_wall_that_hides_nothing_occludes_nothing(walled, skin):
    walled.send("skin.create", id=SKIN, **skin)
    walled.send("node.update", id=1, skin=SKIN)
    assert counts(occluded(walled))[2] == 0


def test_what_ignores_depth_is_never_occluded(walled):
    walled.send("skin.create", id=SKIN, depth_test=False)
    walled.send("node.update", id=2, skin=SKIN)
    assert occluded(walled).labels == {1, 2}


@pytest.mark.parametrize("lens", [{"near": 5.01}, {"layers": 1}], ids=str)
def test_a_wall_that_the_camera_does_not_see_occludes_nothing(walled, lens):
    walled.send("node.update", id=1, layers=2)
    assert occluded(walled, camera=ABOVE.fields | lens).labels == {2}


def test_a_wall_occludes_only_with_the_level_of_detail_that_is_drawn(walled):
    add_mesh(walled, 10, {"position": tiles(3, lambda x, y: (x, y) != (1, 1))})
    walled.send("lod.create", id=20, levels=[{"distance": 1, "mesh": 10}])
    walled.send("lod.create", id=21, max_distance=4)
    for lod in [20, 21]:
        walled.send("node.update", id=1, lod=lod)
        assert 2 in occluded(walled).labels


def test_a_level_of_detail_that_is_larger_than_the_mesh_is_not_culled(walled):
    add_mesh(walled, 10, {"position": tiles(1) * 5})
    walled.send("lod.create", id=20, levels=[{"distance": 1, "mesh": 10}])
    walled.send("instances.create", id=SET, position=f32([-5.5, 0, 0]))
    walled.send("node.update", id=2, lod=20)
    add_square(walled, 3, 5.5, lod=20)
    add_square(walled, 4, instances=SET, lod=20)
    assert occluded(walled).labels == {1, 2, 3, 4}


def test_a_camera_inside_a_box_sees_out_through_its_back_faces(scene):
    add_mesh(scene, 10, {"position": CUBE_FACES})
    add_square(scene, 1, z=10, mesh=10, scale=4)
    add_square(scene, 2)
    assert occluded(scene).labels == {2}
    scene.send("skin.create", id=SKIN, cull="none")
    scene.send("node.update", id=1, skin=SKIN)
    assert counts(occluded(scene)) == [1, 1, 1]


def test_culling_the_oldest_of_a_batch_does_not_change_who_wins_a_tie(scene):
    scene.send("skin.create", id=SKIN)
    add_square(scene, 1, 50)
    add_square(scene, 2, skin=SKIN)
    add_square(scene, 3)
    assert len(occluded(scene).labels) == 1


@pytest.mark.parametrize(("up", "fov"), [([7, 6, 3], 72), ([7, 4, 6], 66), ([8, 4, 1], 96)])
def test_culling_a_mirrored_twin_changes_no_pixel_of_a_face_seen_edge_on(scene, up, fov):
    add_square(scene, 1, scale=10)
    add_square(scene, 2, -100, scale=[-1, 1, 1])
    assert counts(occluded(scene, Pinhole([-6, 1, 0], [0, 0, -1], up, fov))) == [1, 1, 0]


@pytest.mark.parametrize(("up", "fov"), [([14, 13, 16], 23), ([9, 13, 5], 22), ([4, 4, 14], 35)])
def test_a_face_seen_edge_on_does_not_show_through_the_wall_that_occludes_it(scene, up, fov):
    scene.send("skin.create", id=SKIN, cull="none")
    add_square(scene, 1, scale=3, skin=SKIN)
    view = Pinhole([-20, 1, 0], [0, 0, -1], up, fov)
    depth = occluded(scene, view).depth
    assert (depth > 18).all(), "the square is at least 18.5 m away"
    add_square(scene, 2, -10, scale=30, skin=SKIN, rotation_xyzw=[0, 1, 0, 1])
    assert occluded(scene, view).labels == {2}


@pytest.mark.parametrize("primitive", ["points", "lines"])
def test_a_point_or_line_whose_pixel_lies_beyond_its_box_is_kept(walled, primitive):
    for step, x in enumerate([*np.linspace(1.9, 2.1, 9), *np.linspace(3.9, 4.1, 9)]):
        ends = [[x, step / 5 - 1.8, 0], [x, step / 5 - 1.65, 0]]
        add_mesh(walled, 200 + 2 * step, {"position": ends}, primitive=primitive)
        add_square(walled, 10 + step, mesh=200 + 2 * step)
    walled.send("node.update", id=1, scale=[1.96, 2, 2])
    assert len(occluded(walled).labels) > 6
    assert len(occluded(walled, samples=4).labels) > 6


@pytest.mark.parametrize("primitive", ["points", "lines"])
@pytest.mark.parametrize("size", [{"size": 12}, {"size": 1.2, "size_unit": "metres"}], ids=str)
def test_a_wide_point_or_line_that_reaches_into_view_is_kept(walled, primitive, size):
    add_mesh(walled, 10, {"position": [[0, -0.5, 0], [0, 0.5, 0]]}, primitive=primitive)
    walled.send("skin.create", id=SKIN, **size)
    walled.send("instances.create", id=SET, position=f32([[0, 0, 0], [-50, 0, 0]]))
    for id, x, instances in [(3, 1.6, None), (4, 4.4, None), (5, -1.6, SET), (6, -4.4, SET)]:
        add_square(walled, id, x, mesh=10, skin=SKIN, instances=instances)
    assert occluded(walled).labels == {1, 3, 4, 5, 6}


def perspective(jumble, _):
    return jumble.view().request


def clipped(jumble, _):
    request = jumble.view().request
    near = jumble.dice.uniform(0.5, 9)
    request["camera"] |= {"near": near, "far": near + jumble.dice.uniform(5, 25)}
    return request


def grazing(jumble, walls):
    """Almost in the plane of a big triangle, on either side of it."""
    a, b, c = jumble.one_of(jumble.one_of(walls).triangles) + jumble.centre
    normal = unit(np.cross(b - a, c - a))
    eye = (a + b + c) / 3 + normal * jumble.one_of([0, 1e-4, -1e-4, 2e-3, -0.05, 0.05, 0.5])
    target = a + normal * jumble.one_of([0, 0, -1, 1])
    return Pinhole(eye.tolist(), target.tolist(), normal.tolist(), 100, 96, 72).request


def inside(jumble, walls):
    request = jumble.view().request
    request["camera"]["position"] = (jumble.one_of(walls).box.mean(axis=0) + jumble.centre).tolist()
    return request


def orthographic(jumble, walls):
    request = jumble.one_of([perspective, clipped])(jumble, walls)
    del request["camera"]["fov_y_degrees"]
    request["camera"]["ortho_height"] = jumble.dice.uniform(4, 25)
    return request


def calibrated(jumble, _):
    request, uniform = jumble.view().request, jumble.dice.uniform
    del request["camera"]["fov_y_degrees"]
    intrinsics = {"fx": uniform(50, 120), "fy": uniform(50, 120)}
    intrinsics |= {"cx": uniform(20, 76), "cy": uniform(10, 62)}
    if jumble.chance(0.6):
        intrinsics["distortion"] = uniform(-1, 1, 4) * [0.3, 0.05, 0.01, 0.01]
        intrinsics["distortion"] = intrinsics["distortion"].tolist()
    request["camera"]["intrinsics"] = intrinsics
    return request


def multisampled(jumble, _):
    return jumble.view().request | {"samples": 4}


def resized(jumble, _):
    """Both finer and coarser than the buffer that occluders are drawn into."""
    request = jumble.view(*jumble.one_of([(331, 203), (17, 13), (250, 31), (40, 190)])).request
    request["camera"]["layers"] = jumble.one_of([1, 3])
    return request


CAMERAS = [perspective, clipped, grazing, inside, orthographic, calibrated, multisampled, resized]
JUMBLES = {
    "plain": {},
    "ties": {"aligned": True},
    "ghosts": {"skins": GHOST_SKINS},
    "ties and ghosts": {"aligned": True, "skins": GHOST_SKINS},
    "levels of detail": {"lod": True},
    "far away": {"centre": (6e6, -2e6, 1e6)},
    "ties and see-through skins": {"aligned": True, "skins": SEE_THROUGH_SKINS},
    "wide lines and points": {"skins": WIDE_SKINS * 3},
    "weather": {"weather": True, "lod": True, "skins": SWAYING_SKINS + SEE_THROUGH_SKINS[2:3]},
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", JUMBLES)
def test_culling_changes_no_pixel_of_random_scenes_as_they_are_edited(client, kind, seed):
    jumble = Jumble(client, [seed, len(kind)], **JUMBLES[kind])
    outside = hidden = covered = 0
    for round in range(3):
        solids = [thing for thing in jumble.things() if len(thing.triangles)]
        walls = sorted(solids, key=lambda thing: -np.ptp(thing.box, axis=0).sum())[:6]
        for camera in CAMERAS:
            request = camera(jumble, walls)
            try:
                frustum, occlusion = compare(client, **request)
            except AssertionError as failure:
                failure.add_note(f"round {round}, {camera.__name__}: {request}")
                raise
            outside += frustum.stats["objects_culled"]
            hidden += frustum.stats["objects_drawn"] - occlusion.stats["objects_drawn"]
            covered += len(frustum.labels)
            if jumble.chance(0.3):
                jumble.edit()
    assert min(outside, hidden, covered) > 100, "the test shows too little"
