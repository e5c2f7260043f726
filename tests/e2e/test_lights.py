"""Lights and materials follow their formulas, in linear light."""

import numpy as np
import pytest

from harness import WITH_NORMAL, f64, u32
from reference import Pinhole, moved, quaternion, transform
from scenes import ABOVE, add_square, assert_near, assert_same, at, brief, furnish, look, show
from shading import lit, stored

pytestmark = pytest.mark.conformance

GROUND, BALL, SPHERE, SKIN, ARM, CAMERA, LIGHT = 1, 2, 3, 4, 5, 6, 100
COLOR = [0.9, 0.6, 0.4]
VIEW = Pinhole([3, -7, 6], [0, 0, 0.5], [0, 0, 1], 40)
HEADLIGHT = [{"kind": "ambient", "intensity": 0.25}, {"direction": VIEW.axes[2], "intensity": 0.75}]

SKY = {"kind": "ambient", "color": [0.5, 0.7, 1], "intensity": 0.3}
SUN = {"direction": [-3, 1, -2], "color": [1, 0.9, 0.7], "intensity": 0.8, "shadows": False}
BULB = {"kind": "point", "position": [-1, -2, 2.5], "color": [0.6, 1, 0.8], "intensity": 4}
SPOT = {"kind": "spot", "position": [2, -1, 4], "direction": [-1, 0, -3], "intensity": 9}
LIGHTS = {
    "ambient": [SKY],
    "two ambient": [SKY, {"kind": "ambient", "intensity": 0.2}],
    "directional": [SUN],
    "directional by default": [{"shadows": False}],
    "too bright": [SUN | {"intensity": 5}],
    "point": [BULB],
    "point with a range": [BULB | {"range": 4}],
    "spot": [SPOT],
    "narrow spot": [SPOT | {"inner_degrees": 15, "outer_degrees": 25, "range": 7}],
    "all four": [BULB, SKY, SPOT, SUN],
}


@pytest.fixture
def stage(scene):
    """A ball on the ground."""
    scene.send("skin.create", id=SKIN, color=COLOR)
    scene.send("mesh.create", id=SPHERE, shape="sphere", size=2)
    add_square(scene, GROUND, scale=8, skin=SKIN)
    add_square(scene, BALL, z=1, mesh=SPHERE, skin=SKIN)
    return scene


def switch_on(scene, lights, **fields):
    for id, light in enumerate(lights, LIGHT):
        scene.send("light.create", id=id, **light | fields)


def assert_lit(scene, lights, **skin):
    """Commits. A few pixels may fall across the line where a highlight is cut off."""
    picture = show(scene, VIEW, planes=WITH_NORMAL)
    seen = picture.label != 0
    expected = lit(
        COLOR, picture.normal[seen], lights, VIEW.points(picture.depth), VIEW.origin, **skin
    )
    errors = np.abs(picture.color[seen, :3] - expected * 255).max(axis=-1)
    assert picture.labels == {GROUND, BALL}
    assert np.sort(errors)[-3] <= 1.5


@pytest.mark.parametrize("name", LIGHTS)
def test_lights_follow_their_formulas(stage, name):
    switch_on(stage, LIGHTS[name])
    assert_lit(stage, LIGHTS[name])


@pytest.mark.parametrize(
    "skin",
    [
        {"ambient": [0.2, 0.9, 0.5]},
        {"emissive": [0.1, 0.5, 0.3]},
        {"specular": [0.5, 0.8, 1]},
        {"specular": [0.6, 0.6, 0.6], "power": 4},
        {"translucency": 0.6},
        {"ambient": [1, 0, 0], "emissive": [0, 0, 0.4], "specular": [0, 1, 0], "power": 90},
    ],
    ids=str,
)
def test_a_material_follows_its_formula_under_the_headlight_and_under_lights(stage, skin):
    stage.send("skin.update", id=SKIN, **skin)
    assert_lit(stage, HEADLIGHT, **skin)
    switch_on(stage, LIGHTS["all four"])
    assert_lit(stage, LIGHTS["all four"], **skin)


def test_light_adds_up_linearly_and_is_stored_as_srgb(scene):
    add_square(scene, GROUND, skin=None)
    for id, expected in enumerate([137, 188, 225, 255, 255], LIGHT):
        scene.send("light.create", id=id, intensity=0.25, shadows=False)
        assert_near(show(scene).color[at(0, 0)], [expected] * 3 + [255])


def test_an_unlit_surface_ignores_lights_and_the_material(scene):
    scene.send("skin.create", id=SKIN, lit=False, color=[0.2, 0.4, 0.6], emissive=[1, 1, 1])
    add_square(scene, GROUND, scale=8, skin=SKIN)
    switch_on(scene, LIGHTS["all four"], shadows=True)
    assert (show(scene).color == [51, 102, 153, 255]).all()


@pytest.mark.parametrize("shadows", [False, True])
@pytest.mark.parametrize("flipped", [False, True], ids=["front", "back"])
def test_a_two_sided_leaf_is_lit_on_either_side_and_lets_light_through(scene, flipped, shadows):
    scene.send("skin.create", id=SKIN, cull="none")
    add_square(
        scene, GROUND, scale=8, skin=SKIN, rotation_xyzw=quaternion([1, 0, 0], 180 * flipped)
    )
    scene.send("light.create", id=LIGHT, shadows=shadows)
    for rising, translucency, light in [(-4, 0.5, 0.8), (4, 0.5, 0.4), (4, 0, 0)]:
        scene.send("light.update", id=LIGHT, direction=[3, 0, rising])
        scene.send("skin.update", id=SKIN, translucency=translucency)
        assert_near(show(scene).color[..., :3], stored(light) * 255)


def carried(light, matrix):
    direction = matrix[:3, :3] @ light.get("direction", [0, 0, -1])
    position = moved(matrix, light.get("position", [0, 0, 0]))
    return light | {"position": position, "direction": direction}


def test_lights_ride_on_nodes_whose_scale_does_not_brighten_them(stage):
    stage.send("node.create", id=ARM, scale=1.5)
    switch_on(stage, LIGHTS["all four"], parent=ARM)
    for position, axis, degrees in [([0, 0, 0], [0, 0, 1], 0), ([1, 0, -1], [0.2, 0, 1], 70)]:
        stage.send(
            "node.update", id=ARM, position=position, rotation_xyzw=quaternion(axis, degrees)
        )
        matrix = transform(position, axis, degrees, 1.5)
        assert_lit(stage, [carried(light, matrix) for light in LIGHTS["all four"]])


def test_a_light_rides_on_a_camera(stage):
    stage.send("camera.create", id=CAMERA, **VIEW.fields)
    torch = {"kind": "spot", "intensity": 50, "outer_degrees": 15}
    switch_on(stage, [torch], parent=CAMERA)
    assert_lit(stage, [torch | {"position": VIEW.origin, "direction": VIEW.axes[2]}])


def test_lights_are_exact_six_thousand_kilometres_out(stage):
    stage.send("node.create", id=ARM)
    for id in [GROUND, BALL]:
        stage.send("node.update", id=id, parent=ARM)
    switch_on(stage, LIGHTS["all four"], parent=ARM)
    camera = VIEW.fields | {"parent": ARM}
    near = show(stage, camera=camera)
    stage.send("node.poses", ids=u32([ARM]), position_f64=f64([6e6 + 0.1, -2e6, 1e6]))
    assert near.labels == {GROUND, BALL}
    assert_near(show(stage, camera=camera).color, near.color)


def test_a_light_is_updated_field_by_field_and_nil_resets(stage):
    light = dict(SPOT)
    switch_on(stage, [light])
    changes = {"position": [0, -2, 5], "direction": [0, 1, -2], "color": [0.5, 1, 1]}
    changes |= {"intensity": 15, "range": 8, "inner_degrees": 10, "outer_degrees": 20}
    for name, value in changes.items():
        stage.send("light.update", id=LIGHT, **{name: value})
        light[name] = value
        assert_lit(stage, [light])
    for name in list(changes)[:0:-1]:
        stage.send("light.update", id=LIGHT, **{name: None})
        del light[name]
        assert_lit(stage, [light])


def test_the_headlight_goes_with_the_first_light_and_comes_back_after_the_last(stage):
    assert_lit(stage, HEADLIGHT)
    stage.send("node.create", id=ARM)
    switch_on(stage, [SKY, SUN], parent=ARM)
    assert_lit(stage, [SKY, SUN])
    stage.send("destroy", id=LIGHT + 1)
    assert_lit(stage, [SKY])
    stage.send("destroy", id=ARM)
    assert_lit(stage, HEADLIGHT)


@pytest.mark.parametrize(("command", "id"), [("light.update", LIGHT), ("node.update", ARM)])
def test_a_hidden_light_is_off_and_keeps_the_headlight_away(stage, command, id):
    stage.send("node.create", id=ARM)
    switch_on(stage, [SUN], parent=ARM)
    for visible, lights in [(False, []), (True, [SUN])]:
        stage.send(command, id=id, visible=visible)
        assert_lit(stage, lights)


def test_a_light_shines_on_every_client_of_its_world_and_on_no_other_world(join, stage):
    owner, guest = furnish(join()), join(transient=True)
    add_square(owner, GROUND, scale=8, skin=None, name="floor")
    before = show(owner)
    guest.send("light.create", id=LIGHT, parent="floor", color=[1, 0, 0], shadows=False)
    guest.commit()
    assert (look(owner).color == [255, 0, 0, 255]).all()
    assert_lit(stage, HEADLIGHT)
    guest.send("destroy", id=LIGHT)
    guest.commit()
    assert_same(look(owner), before)


def test_ambient_lights_have_a_limit_of_their_own(stage):
    for id in range(1000, 2025):
        stage.send("light.create", id=id, **SKY)
    stage.send("light.create", id=99, **SUN)
    errors = stage.commit_errors()
    assert brief(errors) == [("limit", "light.create", 2024)]
    assert "ambient lights" in errors[0]["message"]


def test_sixteen_lights_all_shine_and_one_more_is_refused_unless_it_is_ambient(stage):
    assert stage.welcome["limits"]["lights"] == 16
    lights = [BULB | {"position": [n % 4 * 2 - 3, n // 4 * 2 - 3, 2.5]} for n in range(16)]
    lights = [light | {"intensity": 0.6} for light in lights] + [SKY]
    switch_on(stage, lights)
    stage.send("light.create", id=99, **SUN)
    errors = stage.commit_errors()
    assert brief(errors) == [("limit", "light.create", 99)]
    assert "16" in errors[0]["message"]
    assert_lit(stage, lights)
    stage.send("destroy", id=LIGHT)
    stage.send("light.create", id=99, **SUN)
    assert_lit(stage, [*lights[1:], SUN])


def test_a_light_has_no_bounds_and_is_not_drawn(client):
    switch_on(client, [BULB])
    assert show(client, ABOVE).labels == set()
    assert client.call("node.bounds") is None
