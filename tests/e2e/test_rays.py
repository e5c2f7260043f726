"""Ray casts, one at a time and in batches, and picking."""

import numpy as np
import pytest

from harness import NO_INSTANCE, WITH_NORMAL, f32, rows, u8, u32
from jumble import Jumble, hills
from reference import crossings, moved, quaternion, transform, unit
from scenes import (
    ABOVE,
    CORNERS,
    SQUARE,
    SQUARE_INDICES,
    SQUARE_VERTICES,
    add_mesh,
    add_square,
    furnish,
    look,
)

SET = 100


def drop(client, x=0.1, y=0, z=10, **fields):
    """Casts a ray straight down."""
    return client.call("raycast", origin=[x, y, z], direction=[0, 0, -1], **fields)


def sweep(client, directions, **fields):
    result = client.call("raycast.batch", directions=f32(directions), **fields)
    return {
        "distance": np.frombuffer(result["distance"], "<f4"),
        "normal": np.frombuffer(result["normal"], "<f4").reshape(-1, 3),
        "label": rows(result, "label"),
        "instance": rows(result, "instance"),
    }


def near(expected):
    return pytest.approx(expected, abs=1e-5)


def test_a_hit_says_where_and_what(scene):
    add_square(scene, 1, 3, 0, 1, label=7)
    scene.commit()
    # A 3-4-5 triangle, with a direction that is not of unit length.
    assert scene.call("raycast", origin=[0, 0.25, 5], direction=[30, 0, -40]) == {
        "distance": near(5),
        "position": near([3, 0.25, 1]),
        "normal": near([0, 0, 1]),
        "label": 7,
        "instance": NO_INSTANCE,
        "triangle": 1,
        "id": 1,
        "own": True,
        "key": scene.call("node.describe", node=1)["key"],
    }
    assert drop(scene, 3, -0.25)["triangle"] == 0


def test_a_ray_hits_both_sides_and_the_normal_faces_it(client):
    client.send("mesh.create", id=1, shape="box", size=[2, 4, 6])
    client.send("node.create", id=2, mesh=1, scale=[-1, 1, 1])
    client.commit()
    for x, direction, distance in [(5, -1, 4), (0.5, -1, 1.5), (0.5, 1, 0.5), (-9, 1, 8)]:
        hit = client.call("raycast", origin=[x, 0.1, 0.2], direction=[direction, 0, 0])
        assert (hit["distance"], hit["normal"]) == (near(distance), near([-direction, 0, 0]))


def test_distance_and_normal_are_in_the_world_under_an_uneven_scale(scene):
    scene.send("node.create", id=1, scale=[1, 1, 2])
    add_square(scene, 2, parent=1, rotation_xyzw=quaternion([0, 1, 0], 45))
    scene.commit()
    hit = drop(scene, 0.25)  # the plane is z = -2x
    assert (hit["distance"], hit["normal"]) == (near(10.5), near(unit([2, 0, 1]).tolist()))


def test_a_ray_is_tested_against_triangles_and_not_boxes(client):
    add_mesh(client, 10, {"position": CORNERS[:3]})
    client.send("node.create", id=1, mesh=10)
    assert drop(client, 0.2, 0.19) is None
    client.commit()
    assert drop(client, 0.2, 0.19)["id"] == 1
    assert drop(client, 0.2, 0.21) is None
    assert drop(client, 0.2, 0.19, -0.01) is None


def test_no_ray_slips_between_the_triangles_of_a_mesh(client):
    faces = hills(40)
    add_mesh(client, 10, {"position": faces})
    client.send("node.create", id=1, mesh=10)
    client.commit()
    stored = faces.astype("f4").astype(float)
    seams = np.concatenate([stored, (stored + np.roll(stored, 1, axis=1)) / 2]).reshape(-1, 3)
    seams = seams[np.abs(seams[:, :2]).max(axis=1) < 0.49]
    origin = [0.3, -0.2, 4]
    slanted = sweep(client, seams - origin, origin=origin)["distance"]
    np.testing.assert_allclose(slanted, np.linalg.norm(seams - origin, axis=1), atol=1e-4)
    upright = sweep(client, [[0, 0, -1]] * len(seams), origins=f32(seams + np.array([0, 0, 2])))
    np.testing.assert_allclose(upright["distance"], 2, atol=1e-4)


def test_the_nearest_wins_then_the_older_node_then_the_lower_instance(scene):
    places = f32([[9, 0, 0]] * 20 + [[0, 0, 1]] * 30)
    scene.send("instances.create", id=SET, position=places)
    add_square(scene, 9)
    for id in range(40, 10, -1):
        add_square(scene, id, z=1)
    add_square(scene, 5, instances=SET)
    scene.commit()
    assert drop(scene)["id"] == 40
    for id in range(40, 10, -1):
        scene.send("node.update", id=id, visible=False)
    scene.commit()
    assert (drop(scene)["id"], drop(scene)["instance"]) == (5, 20)
    scene.send("instances.update", id=SET, first=20, visible=u8([0, 1]), label=u32([0, 77]))
    scene.commit()
    assert (drop(scene)["label"], drop(scene)["instance"]) == (77, 21)


def test_max_distance_and_layers_limit_what_is_hit(scene):
    add_square(scene, 1, z=5, layers=2)
    add_square(scene, 2)
    scene.commit()
    assert [drop(scene, layers=layers)["id"] for layers in [1, 2, 3]] == [2, 1, 1]
    assert drop(scene, layers=4) is None
    assert drop(scene, max_distance=4.99) is None
    assert drop(scene, max_distance=5.01)["id"] == 1
    down = {"directions": [[0, 0, -3]], "origin": [0.1, 0, 10]}
    assert sweep(scene, **down, layers=1)["label"] == [2]
    assert sweep(scene, **down, max_distance=4.99)["label"] == [0]


@pytest.mark.parametrize(
    ("primitive", "order", "triangle"),
    [
        ("triangle_strip", [1, 2, 0, 3], 1),
        ("triangle_fan", [0, 1, 2, 3], 1),
        ("line_strip", [0, 2, 3, 0], None),
        ("points", [0, 2, 3], None),
    ],
)
def test_strips_and_fans_are_hit_but_not_lines_or_points(client, primitive, order, triangle):
    add_mesh(client, 10, {"position": CORNERS[order]}, primitive=primitive)
    client.send("node.create", id=1, mesh=10)
    client.commit()
    hit = drop(client, -0.2, 0.2)
    assert (hit and hit["triangle"]) == triangle


def test_rays_follow_changes_to_a_mesh(scene):
    add_square(scene, 1)
    scene.commit()
    assert drop(scene)["distance"] == near(10)
    scene.send("buffer.update", id=SQUARE_VERTICES, data=f32(CORNERS + np.array([0, 0, 3])))
    scene.commit()
    assert drop(scene)["distance"] == near(7)
    scene.send("mesh.update", id=SQUARE, first=3)
    scene.commit()
    assert (drop(scene, 0.1), drop(scene, -0.1)["triangle"]) == (None, 0)
    scene.send("buffer.update", id=SQUARE_INDICES, offset=12, data=u32([0, 1, 2]))
    scene.commit()
    assert (drop(scene, 0.1)["triangle"], drop(scene, -0.1)) == (0, None)


def test_a_hit_on_another_clients_node_or_on_a_draw_says_so(join):
    client, other = furnish(join()), join()
    add_square(client, 4)
    client.send("draw", mesh=SQUARE, position=[5, 0, 0], label=8)
    client.commit()
    assert (drop(other)["id"], drop(other)["own"]) == (4, False)
    assert (drop(client, 5.1)["id"], drop(client, 5.1)["label"]) == (0, 8)
    client.commit()
    assert drop(client, 5.1) is None


def test_what_is_scaled_to_nothing_is_not_hit_and_hides_nothing(scene):
    scene.send("instances.create", id=SET, scale=f32([0, 0, 0]))
    add_square(scene, 1, z=2, scale=0)
    add_square(scene, 2, z=1, instances=SET)
    add_square(scene, 3)
    scene.commit()
    assert drop(scene, 0)["id"] == 3


def test_what_is_flattened_along_its_normal_is_hit_where_it_is_drawn(scene):
    add_square(scene, 1, z=2, scale=[1, 1, 0])
    scene.commit()
    assert look(scene).labels == {1}
    assert drop(scene)["distance"] == near(8)


def test_a_lidar_sweep_in_a_sensors_frame_measures_a_room(client):
    client.send("mesh.create", id=1, shape="box", size=[10, 6, 3])
    client.send("node.create", id=2, mesh=1)
    turn = quaternion([0, 0, 1], 90)
    client.send("node.create", id=3, name="lidar", position=[1, 0, 0], rotation_xyzw=turn, scale=2)
    client.commit()
    angles = np.radians(np.arange(360) + 0.5)
    beams = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    hits = sweep(client, 3 * beams, node="lidar", origin=[0.5, 0, 0])

    x, y = -beams[:, 1], beams[:, 0]  # in the world, from (1, 1)
    to_x, to_y = (5 * np.sign(x) - 1) / x, (3 * np.sign(y) - 1) / y
    np.testing.assert_allclose(hits["distance"], np.minimum(to_x, to_y), 1e-5)
    normals = np.stack([-np.sign(x) * (to_x < to_y), -np.sign(y) * (to_y < to_x), 0 * x], axis=1)
    np.testing.assert_allclose(hits["normal"], normals, atol=1e-5)
    assert set(hits["label"]) == {2}


def test_a_batch_marks_its_misses_and_may_be_empty(scene):
    add_square(scene, 1, 2)
    scene.commit()
    hits = sweep(scene, [[0, 0, -1]] * 2, origin=[1, 0, 4], origins=f32([[0, 0, 0], [1.1, 0, 1]]))
    assert hits["distance"].tolist() == [np.inf, 5]
    assert hits["normal"].tolist() == [[0, 0, 0], [0, 0, 1]]
    assert (hits["label"], hits["instance"]) == ([0, 1], [NO_INSTANCE] * 2)
    assert sweep(scene, [])["label"] == []


@pytest.mark.parametrize("centre", [(0, 0, 0), (6e6, -2e6, 1e6)], ids=["near", "far"])
def test_rays_agree_with_brute_force_through_random_edits(client, centre):
    jumble, struck = Jumble(client, 3, centre), set()
    for layers in [3, 1, 3, 2, 3]:
        things = [thing for thing in jumble.things() if thing.layers & layers]
        triangles = np.concatenate([thing.triangles for thing in things])
        owners = [(thing, i) for thing in things for i in range(len(thing.triangles))]
        aims = np.array([jumble.one_of(things).box.mean(axis=0) for _ in range(80)])
        spread = jumble.dice.choice([1, 12], (80, 1))  # from afar, most rays meet the big things
        origins = (aims + spread * jumble.dice.normal(size=aims.shape)).astype("f4")
        directions = (aims - origins + jumble.dice.normal(0, 0.05, aims.shape)).astype("f4")
        hits = sweep(client, directions, origin=centre, origins=f32(origins), layers=layers)
        for row, (origin, direction) in enumerate(zip(origins, directions.tolist(), strict=True)):
            distances = crossings(origin, unit(direction), triangles)
            first, start = distances.argmin(), np.add(centre, origin, dtype=float)
            hit = client.call("raycast", origin=start.tolist(), direction=direction, layers=layers)
            assert hits["distance"][row] == pytest.approx(distances[first], abs=1e-3)
            assert (hit is None) == np.isinf(distances[first])
            if hit is None or np.count_nonzero(distances < distances[first] + 1e-3) > 1:
                continue
            (thing, triangle), (a, b, c) = owners[first], triangles[first]
            normal = unit(np.cross(b - a, c - a))
            normal *= -np.sign(normal @ direction)
            key = (thing.id, thing.instance)
            assert (hit["id"], hit["instance"], hit["triangle"]) == (*key, triangle)
            assert (hits["label"][row], hits["instance"][row]) == key
            np.testing.assert_allclose(
                [hit["normal"], hits["normal"][row]], [normal] * 2, atol=1e-3
            )
            position = start + distances[first] * unit(direction)
            np.testing.assert_allclose(hit["position"], position, 0, 1e-3)
            struck.add(key)
        jumble.edit()
    assert len(struck) > 50


@pytest.mark.parametrize("scale", [0.05, 20])
@pytest.mark.parametrize("shown_as", ["nodes", "instances", "triangles"])
def test_a_sweep_from_amid_many_things_agrees_with_brute_force(scene, shown_as, scale):
    dice = np.random.default_rng(2)
    places = dice.uniform(-6, 6, (700, 3)).astype("f4")
    faces = CORNERS[[[0, 1, 2], [0, 2, 3]]] + places[:, None, None].astype(float)
    stretch = [scale, 2 * scale, scale]
    frame = {"position": [3, 2, 1], "rotation_xyzw": quaternion([1, 2, 3], 40), "scale": stretch}
    if shown_as == "nodes":
        scene.send("node.create", id=1, **frame)
        for id, place in enumerate(places.tolist(), 2000):
            add_square(scene, id, *place, parent=1)
    elif shown_as == "instances":
        scene.send("instances.create", id=SET, position=f32(places))
        scene.send("node.create", id=1, mesh=SQUARE, instances=SET, **frame)
    else:
        add_mesh(scene, 10, {"position": faces.reshape(-1, 3, 3)})
        scene.send("node.create", id=1, mesh=10, **frame)
    scene.commit()

    triangles = moved(transform([3, 2, 1], [1, 2, 3], 40, stretch), faces.reshape(-1, 3, 3))
    directions = dice.normal(size=(300, 3)).astype("f4")
    for offset, reach in [(0, 3 * scale), (4 * scale, 99 * scale)]:
        origin = [3 + offset, 2, 1]
        nearest = np.array(
            [crossings(origin, unit(each), triangles).min() for each in directions.tolist()]
        )
        expected = np.where(nearest <= reach, nearest, np.inf)
        assert 40 < np.isfinite(expected).sum() < 280
        hits = sweep(scene, directions, origin=origin, max_distance=reach)
        np.testing.assert_allclose(hits["distance"], expected, 1e-4)


@pytest.mark.parametrize("between", [0, 63])  # at 63, the two are remembered in the same slot
def test_a_sweep_tells_apart_two_nodes_that_share_their_instances(scene, between):
    places = np.random.default_rng(3).uniform(-6, 6, (700, 3)).astype("f4")
    scene.send("instances.create", id=SET, position=f32(places))
    add_square(scene, 1, 5, instances=SET)
    for id in range(2000, 2000 + between):
        scene.send("node.create", id=id)
    add_square(scene, 2, -4, z=3, instances=SET)
    scene.commit()
    centres = np.concatenate([places + shift for shift in np.array([[5, 0, 0], [-4, 0, 3]])])
    triangles = (CORNERS[[[0, 1, 2], [0, 2, 3]]] + centres[:, None, None]).reshape(-1, 3, 3)
    directions = np.random.default_rng(4).normal(size=(300, 3)).astype("f4")
    expected = [crossings([0, 0, 0], unit(each), triangles).min() for each in directions.tolist()]
    hits = sweep(scene, directions)
    np.testing.assert_allclose(hits["distance"], expected, 1e-4)
    assert set(hits["label"]) == {0, 1, 2}


@pytest.mark.parametrize(
    ("command", "fields", "named"),
    [
        ("raycast", {"origin": [0, 0, 1], "direction": [0, 0, 0]}, "direction"),
        ("raycast", {"origin": [0, 0, 1], "direction": [0, float("nan"), 1]}, "direction"),
        ("raycast", {"direction": [0, 0, 1]}, "origin"),
        (
            "raycast",
            {"origin": [0, 0, 1], "direction": [0, 0, 1], "max_distance": 0},
            "max_distance",
        ),
        ("raycast.batch", {"directions": f32([[0, 0, 1], [0, 0, 0]])}, "directions"),
        ("raycast.batch", {"directions": f32([0, np.nan, 1])}, "directions"),
        ("raycast.batch", {"directions": f32([0, 0, 1, 1])}, "directions"),
        ("raycast.batch", {"directions": f32([0, 0, 1]), "origins": f32([0] * 6)}, "origins"),
    ],
)
def test_a_bad_ray_is_refused_by_name(client, command, fields, named):
    error = client.refusal(command, **fields)
    assert (error["code"], error["command"]) == ("bad_argument", command)
    assert named in error["message"]


@pytest.mark.parametrize("length", [1e-30, 1e30])
def test_a_direction_may_have_any_length_but_zero(scene, length):
    add_square(scene, 1)
    scene.commit()
    ray = {"origin": [0.1, 0, 2]}
    assert scene.call("raycast", **ray, direction=[0, 0, -length])["distance"] == near(2)
    assert sweep(scene, [[0, 0, -length]], **ray)["distance"][0] == near(2)


def test_a_tiny_direction_is_still_a_direction(scene):
    add_square(scene, 1)
    scene.commit()
    for length in [1e-161, 1e-300]:
        hit = scene.call("raycast", origin=[0, 0, 5], direction=[0, 0, -length])
        assert hit["distance"] == pytest.approx(5, 1e-12)


def test_a_batch_from_a_missing_node_is_refused(client):
    error = client.refusal("raycast.batch", directions=f32([0, 0, 1]), node="lidar")
    assert error["code"] == "unknown_id"


def test_pick_takes_whole_numbers_as_pixel_centres(scene):
    add_square(scene, 1, scale=7)
    scene.commit()
    for x, y, position in [(60, 10, [2.05, 2.95, 0]), (39.5, 39.5, [0, 0, 0])]:
        hit = scene.call("pick", **ABOVE.request, x=x, y=y)
        assert hit["position"] == near(position)
        assert hit["distance"] == pytest.approx(np.linalg.norm(position - ABOVE.origin), 1e-6)
    assert scene.call("pick", **ABOVE.request, x=0, y=79) is None


def test_pick_sees_what_the_camera_sees(scene):
    scene.send("skin.create", id=10, cull="front")
    add_square(scene, 1, z=9, skin=10)
    add_square(scene, 2, z=8, scale=[1, 1, -1])
    add_square(scene, 3, z=6, layers=2)
    add_square(scene, 4, z=4)
    add_square(scene, 5)
    scene.commit()
    for lens, id in [({}, 3), ({"layers": 1}, 4), ({"near": 7}, 5), ({"far": 3}, None)]:
        hit = scene.call("pick", **ABOVE.request | {"camera": ABOVE.fields | lens}, x=41, y=40)
        assert (hit and hit["id"]) == id


def test_pick_prefers_what_is_drawn_over_everything(scene):
    scene.send("skin.create", id=10, depth_test=False)
    add_square(scene, 1, z=5)
    add_square(scene, 2, skin=10)
    scene.commit()
    assert scene.call("pick", **ABOVE.request, x=41, y=40)["id"] == look(scene).label[40, 41] == 2


def test_pick_finds_the_last_instance_of_an_overlay_as_the_picture_does(scene):
    scene.send("skin.create", id=10, depth_test=False)
    scene.send("instances.create", id=SET, position=f32([[0, 0, 1], [0, 0, 2], [0, 0, 0]]))
    add_square(scene, 1, skin=10, instances=SET)
    scene.commit()
    picked = scene.call("pick", **ABOVE.request, x=41, y=40)
    assert picked["instance"] == look(scene).instance[40, 41] == 2


@pytest.mark.parametrize(("x", "y"), [(-1, 0), (0, -1), (80, 0), (0, 80)])
def test_a_pick_outside_the_picture_is_out_of_range(client, x, y):
    assert client.refusal("pick", **ABOVE.request, x=x, y=y)["code"] == "out_of_range"


@pytest.mark.parametrize(
    "lens",
    [
        {"fov_y_degrees": 60, "near": 4, "far": 20},
        {"ortho_height": 15},
        {"intrinsics": {"fx": 70, "fy": 90, "cx": 40.3, "cy": 30.1}},
        None,
    ],
    ids=["perspective", "orthographic", "calibrated", "framed"],
)
def test_pick_agrees_with_the_planes_of_a_random_scene(client, lens):
    jumble = Jumble(client, 4, lod=lens is not None)
    for id, node in jumble.nodes.items():
        if "mesh" in node and jumble.meshes[node["mesh"]][0] != "triangles":
            client.send("node.update", id=id, visible=False)
    client.commit()
    agreed = struck = 0
    for _ in range(3):
        view = jumble.view()
        del view.fields["fov_y_degrees"]
        request = view.request | {"camera": lens and view.fields | lens}
        picture = client.render(**request, planes=WITH_NORMAL)
        for x, y in jumble.dice.integers([16, 12], [80, 60], (100, 2)).tolist():
            hit = client.call("pick", **request, x=x, y=y)
            shown = (picture.label[y, x], picture.instance[y, x])
            if shown != ((hit["label"], hit["instance"]) if hit else (0, NO_INSTANCE)):
                continue
            agreed, struck = agreed + 1, struck + bool(hit)
            if hit and lens:
                depth = (hit["position"] - view.origin) @ view.axes[2]
                assert picture.depth[y, x] == pytest.approx(depth, 5e-3, abs=1e-3)
    assert agreed >= 298  # rasterisers snap corners, so a centre may fall across an edge
    assert struck > 20
