"""Wind bends swaying skins by the square of the height, from simulation time alone."""

import numpy as np
import pytest

from harness import f32
from reference import Pinhole, box_around, moved, quaternion, transform, unit
from scenes import add_mesh, assert_depth, assert_same, look, show

pytestmark = pytest.mark.conformance

NODE, SKIN, SET, MESH = 1, 2, 3, 10
VIEW = Pinhole([1, -9, 2], [0, 0, 1], [0, 0, 1], 40, 120, 80)
WIND = {"strength": 0.3, "direction": [3, 4, 0], "frequency": 0.7}
# An upright strip, with its root below the ground.
STRIP = np.array([[x, 0, z] for z in [-0.5, 0, 0.5, 1, 2] for x in [-0.3, 0.3]])
BLADE = np.array([STRIP[n : n + 3] for n in range(len(STRIP) - 2)])
UNMOVED = np.eye(4)


def bent(time, matrix=UNMOVED, wind=WIND, sway=1, phase=0, stiffness=0):
    """The blade's triangles in the world."""
    height = np.maximum(BLADE[..., 2:], 0) * np.linalg.norm(matrix[:3, 2])
    swing = np.sin(2 * np.pi * wind["frequency"] * time + phase) * (1 - stiffness)
    push = unit(wind["direction"]) * wind["strength"]
    return moved(matrix, BLADE) + push * sway * height**2 * swing


def plant(client, **node):
    add_mesh(client, MESH, {"position": BLADE})
    client.send("skin.create", id=SKIN, lit=False, cull="none", sway=1)
    client.send("node.create", id=NODE, mesh=MESH, skin=SKIN, **node)
    return client


@pytest.fixture
def blade(client):
    client.send("wind.update", **WIND)
    return plant(client)


def assert_shape(client, time, *blades):
    client.commit(time=time)
    assert_depth(look(client, VIEW), VIEW.depth_of_triangles(np.concatenate(blades)))


def test_a_blade_bends_by_the_square_of_the_height_at_any_time(blade):
    for time in [0, 0.2, 0.357, 1.1, -0.3, 1e8 + 0.3]:
        assert_shape(blade, time, bent(time))


@pytest.mark.parametrize("sway", [0, 0.4, 2])
def test_sway_says_how_readily_a_skin_bends(blade, sway):
    blade.send("skin.update", id=SKIN, sway=sway)
    assert_shape(blade, 0.3, bent(0.3, sway=sway))


def test_the_wind_is_calm_at_first_is_updated_field_by_field_and_nil_resets(client):
    defaults = {"strength": 0, "direction": [1, 0, 0], "frequency": 0.5}
    wind = dict(defaults)
    assert_shape(plant(client), 0.9, BLADE)
    for name, value in [*WIND.items(), *((name, None) for name in reversed(WIND))]:
        client.send("wind.update", **{name: value})
        wind[name] = defaults[name] if value is None else value
        assert_shape(client, 0.9, bent(0.9, wind=wind))


def test_the_wind_blows_in_the_world_and_height_is_scaled_with_the_node(blade):
    position, axis, degrees, scale = pose = [-1, 0, -0.5], [0, 1, 2], 50, [2, 1, 1.4]
    fields = {"position": position, "rotation_xyzw": quaternion(axis, degrees), "scale": scale}
    blade.send("node.update", id=NODE, **fields)
    assert_shape(blade, 0.3, bent(0.3, transform(*pose)))


def test_each_instance_has_its_own_phase_stiffness_and_height(blade):
    rows = [(-3, 1, 0, 0), (-1, 0.6, 2.5, 0), (1, 1.2, 0, 0.5), (3, 1, 1, 1)]
    blade.send(
        "instances.create",
        id=SET,
        position=f32([[x, 0, 0] for x, *_ in rows]),
        scale=f32([[1, 1, tall] for _, tall, *_ in rows]),
        parameters=f32([[phase, stiffness, 7, 7] for *_, phase, stiffness in rows]),
    )
    blade.send("node.update", id=NODE, instances=SET, scale=[1, 1, 1.25])
    for time in [0, 0.3]:
        blades = [
            bent(
                time, transform([x, 0, 0], scale=[1, 1, tall * 1.25]), phase=phase, stiffness=stiff
            )
            for x, tall, phase, stiff in rows
        ]
        assert_shape(blade, time, *blades)


def test_a_world_has_one_wind_and_each_blade_follows_its_owners_clock(join, client):
    first, second = plant(join(), position=[-2, 0, 0]), plant(join(), position=[2, 0, 0])
    first.send("wind.update", **WIND)
    first.commit(time=0.3)
    assert_shape(second, 1, bent(0.3, transform([-2, 0, 0])), bent(1, transform([2, 0, 0])))
    assert_shape(plant(client), 0.3, BLADE)


def test_a_rerun_does_not_inherit_its_namesakes_wind(join):
    reaches = []
    for windy in [True, False]:
        run = join(name="run")
        run.send("mesh.create", id=1, shape="box", size=2)
        run.send("skin.create", id=2, sway=1)
        run.send("node.create", id=3, mesh=1, skin=2)
        if windy:
            run.send("wind.update", strength=3)
        run.commit()
        reaches.append(run.call("node.bounds")["max"][0])
        run.leave()
    assert reaches == pytest.approx([4, 1])


def test_swaying_uploads_nothing_and_keeps_no_history(blade):
    blade.send("instances.create", id=SET, parameters=f32([0.5, 0.2, 0, 0]))
    blade.send("node.update", id=NODE, instances=SET)
    first = show(blade, VIEW)
    assert first.stats["uploaded_bytes"] > 0
    for time in [0.3, 0.9]:
        blade.commit(time=time)
        later = look(blade, VIEW)
        assert (later.label != first.label).any()
        assert later.stats["uploaded_bytes"] == 0
    blade.commit(time=0)
    assert_same(look(blade, VIEW), first)


@pytest.mark.parametrize("instanced", [False, True], ids=["node", "instance"])
def test_bounds_allow_for_the_whole_swing_as_wind_and_skin_change(blade, instanced):
    if instanced:
        blade.send("instances.create", id=SET, scale=f32([1, 1, 1.5]))
    blade.send("node.update", id=NODE, instances=SET if instanced else None)
    blade.send("node.update", id=NODE, scale=[1, 1, 2 if instanced else 3])
    matrix = transform(scale=[1, 1, 3])
    rest = box_around(moved(matrix, STRIP))
    for strength, sway in [(0.1, 1), (0.3, 1), (0.3, 2), (0, 2)]:
        blade.send("wind.update", strength=strength)
        blade.send("skin.update", id=SKIN, sway=sway)
        blade.commit()
        wind = WIND | {"strength": strength}
        swept = [bent(0, matrix, wind, sway, phase) for phase in [-np.pi / 2, np.pi / 2]]
        least, greatest = box_around(np.reshape(swept, (-1, 3)))
        bounds = blade.call("node.bounds", node=NODE)
        assert (bounds["min"] <= least + 1e-4).all()
        assert (bounds["max"] >= greatest - 1e-4).all()
        tips_reach = strength * sway * 6**2
        assert np.abs([bounds["min"], bounds["max"]] - rest).max() <= 2 * tips_reach + 1e-4


@pytest.mark.parametrize("instanced", [False, True], ids=["node", "instance"])
def test_a_blade_that_bends_into_view_is_not_culled(client, instanced):
    client.send("instances.create", id=SET, position=f32([[0, 0, 0], [-90, 0, 0]]))
    plant(client, position=[-8, 0, 0], instances=SET if instanced else None)
    client.commit(time=0.5)
    assert look(client, VIEW).labels == set()
    client.send("wind.update", strength=2)
    wind = {"strength": 2, "direction": [1, 0, 0], "frequency": 0.5}
    assert_shape(client, 0.5, bent(0.5, transform([-8, 0, 0]), wind))


def test_rays_hit_the_rest_pose(blade):
    blade.commit(time=0.357)
    hit = blade.call("raycast", origin=[0, -5, 1.9], direction=[0, 1, 0])
    assert hit["distance"] == pytest.approx(5)


def test_a_large_moving_set_that_bends_into_view_is_not_culled(client):
    places = np.array([[-8 - 3 * n, 0, 0] for n in range(3000)])
    client.send("instances.create", id=SET, position=f32(places))
    wind = {"strength": 2, "direction": [1, 0, 0], "frequency": 0.5}
    plant(client, instances=SET).send("wind.update", **wind)
    for _ in range(3):
        places[:, 1] += 1
        client.send("instances.update", id=SET, position=f32(places))
        assert_shape(client, 0.5, *[bent(0.5, transform(place), wind) for place in places[:5]])
