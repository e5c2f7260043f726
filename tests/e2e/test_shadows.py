"""Shadows fall where rays towards the light say that they do."""

import numpy as np
import pytest

from harness import WITH_NORMAL, f32, f64, u32
from jumble import CUBE_FACES, SQUARE_FACES, tiles
from reference import Pinhole, moved, quaternion, transform
from scenes import (
    ABOVE,
    CORNER_UVS,
    OVERHEAD,
    TWO_TRIANGLES,
    add_mesh,
    add_square,
    add_texture,
    assert_near,
    assert_same,
    at,
    look,
    show,
)
from shading import lit

pytestmark = pytest.mark.conformance

GROUND, CASTER, SUN, SKY, SKIN, SET, TEXTURE, MESH, ROOT = 1, 2, 3, 4, 5, 6, 8, 10, 99
SUNLIGHT = {"direction": [2, 1, -2], "intensity": 0.8}
SKYLIGHT = {"kind": "ambient", "intensity": 0.1}
SLANTED = Pinhole([5, -8, 6], [0, 0, 0], [0, 0, 1], 40)
NOTHING = np.empty((0, 3, 3))
# Above and left of the view, with its shadow around the origin.
ALOFT = [-12, -6, 12]


@pytest.fixture
def sunny(scene):
    scene.send("node.create", id=ROOT)
    add_square(scene, GROUND, scale=12, skin=None, parent=ROOT)
    scene.send("light.create", id=SUN, **SUNLIGHT)
    scene.send("light.create", id=SKY, **SKYLIGHT)
    return scene


def add_caster(scene, faces, position, degrees=0, scale=2, id=CASTER, **fields):
    """Returns its triangles in the world."""
    uvs = np.resize(CORNER_UVS[TWO_TRIANGLES], (len(faces), 3, 2))
    add_mesh(scene, 1000 * id, {"position": faces, "uv0": uvs})
    fields |= {"position": position, "rotation_xyzw": quaternion([0, 0, 1], degrees)}
    scene.send("node.create", id=id, mesh=1000 * id, scale=scale, parent=ROOT, **fields)
    return moved(transform(position, degrees=degrees, scale=scale), faces)


def blocked(points, way, triangles):
    """Whether the ray from each point along `way` meets a triangle."""
    hit = np.zeros(len(points), bool)
    for a, b, c in triangles:
        if abs(np.linalg.det(basis := np.array([b - a, c - a, -way]))) > 1e-9:
            u, v, distance = ((points - a) @ np.linalg.inv(basis)).T
            hit |= (u >= 0) & (v >= 0) & (u + v <= 1) & (distance > 0)
    return hit


def assert_shadows(picture, triangles, view=ABOVE, sun=SUNLIGHT, margin=0.15):
    """The ground is in full sun or full shade, but for `margin` metres around a shadow's edge."""
    ground = picture.label == GROUND
    points = view.origin - view.rays[ground] * view.origin[2] / view.rays[ground][:, 2:]
    nudges = [[x, y, 0] for x in [-margin, 0, margin] for y in [-margin, 0, margin]]
    way = -np.array(sun["direction"], float)
    hits = np.array([blocked(points + nudge, way, triangles) for nudge in nudges])
    colors = picture.color[ground, :3]
    assert_near(colors[~hits.any(axis=0)], lit([1, 1, 1], [0, 0, 1], [SKYLIGHT, sun]) * 255)
    if len(triangles):
        assert hits.all(axis=0).sum() >= 20, "the test shows too little"
        assert_near(colors[hits.all(axis=0)], lit([1, 1, 1], [0, 0, 1], [SKYLIGHT]) * 255)


@pytest.mark.parametrize("view", [ABOVE, SLANTED], ids=["above", "slanted"])
@pytest.mark.parametrize("direction", [[2, 1, -2], [-3, -1, -1.5], [0, 0, -1]], ids=str)
def test_a_directional_light_casts_shadows_with_no_set_up(sunny, view, direction):
    triangles = add_caster(sunny, CUBE_FACES, [0.5, 0, 1], 25)
    floating = add_caster(sunny, SQUARE_FACES, [-2.5, 1.5, 5], 10, id=20)
    sunny.send("light.update", id=SUN, direction=direction)
    sun = SUNLIGHT | {"direction": direction}
    assert_shadows(show(sunny, view), [*triangles, *floating], view, sun)


def test_shadows_fall_alike_in_an_orthographic_view(sunny):
    triangles = add_caster(sunny, CUBE_FACES, [-1, 0, 1], 25)
    assert_shadows(show(sunny, camera=OVERHEAD), triangles)


def test_shadows_fall_alike_when_multisampled(sunny):
    triangles = add_caster(sunny, SQUARE_FACES, ALOFT, 25)
    assert_shadows(show(sunny, samples=4), triangles)


def test_shadows_fall_alike_six_thousand_kilometres_out(sunny):
    triangles = add_caster(sunny, CUBE_FACES, [0, 0, 1], 25)
    sunny.send("node.poses", ids=u32([ROOT]), position_f64=f64([6e6 + 0.1, -2e6, 1e6]))
    assert_shadows(show(sunny, camera=SLANTED.fields | {"parent": ROOT}), triangles, SLANTED)


def test_near_shadows_stay_sharp_on_a_vast_ground(sunny):
    view = Pinhole([0, -8, 3], [0, 0, 0], [0, 0, 1], 50, 120, 120)
    sunny.send("node.update", id=GROUND, scale=1000)
    triangles = add_caster(sunny, CUBE_FACES, [-1.5, -2, 1], 25)
    assert_shadows(show(sunny, view), triangles, view, margin=0.3)


@pytest.mark.parametrize("elevation", [90, 45, 15, 5])
@pytest.mark.parametrize("softness", [None, 6])
def test_open_ground_does_not_shade_itself(sunny, elevation, softness):
    direction = [np.cos(np.radians(elevation)), 0, -np.sin(np.radians(elevation))]
    sunny.send("light.update", id=SUN, direction=direction, shadow_softness=softness)
    assert_shadows(show(sunny, SLANTED), NOTHING, SLANTED, SUNLIGHT | {"direction": direction})


def test_the_sunny_side_of_a_ball_does_not_shade_itself(sunny):
    sunny.send("mesh.create", id=MESH, shape="sphere", size=6)
    add_square(sunny, CASTER, z=3, mesh=MESH, skin=None)
    picture = show(sunny, planes=WITH_NORMAL)
    sunward = (picture.label == CASTER) & (picture.normal @ SUNLIGHT["direction"] < -0.6)
    expected = lit([1, 1, 1], picture.normal[sunward], [SKYLIGHT, SUNLIGHT])
    assert_near(picture.color[sunward, :3], expected * 255, 2)


def test_softness_widens_the_edge_of_a_shadow(sunny):
    triangles = add_caster(sunny, SQUARE_FACES, ALOFT, 25, scale=4)
    edges = []
    for softness in [0, 1.5, 5]:
        sunny.send("light.update", id=SUN, shadow_softness=softness, shadow_resolution=256)
        picture = show(sunny)
        assert_shadows(picture, triangles, margin=1)
        grey = picture.color[..., 0]
        edges.append(grey[(grey > grey.min() + 2) & (grey < grey.max() - 2)])
    assert len(edges[0]) < len(edges[1]) < len(edges[2])
    assert len(np.unique(edges[2])) > 30, "the edge is a gradient"


@pytest.mark.parametrize("distance", [None, 30])
def test_the_edges_of_shadows_stay_still_as_the_camera_moves_and_turns(sunny, distance):
    sunny.send("light.update", id=SUN, shadow_resolution=128, shadow_distance=distance)
    add_caster(sunny, SQUARE_FACES, ALOFT, 25, scale=3)
    still = show(sunny).color
    assert np.ptp(still[..., 0]) > 100
    for pixels in [1, 2, 7]:
        aside = {"position": [pixels / 10, 0, 10], "target": [pixels / 10, 0, 0]}
        shifted = look(sunny, camera=ABOVE.fields | aside).color
        assert_near(shifted[:, :-pixels], still[:, pixels:], 3)
    turned = look(sunny, camera=ABOVE.fields | {"up": [1, 0, 0]}).color
    assert_near(turned, np.rot90(still), 3)


@pytest.mark.parametrize("height", [12, 300])
def test_a_caster_outside_the_view_casts_into_it(sunny, height):
    triangles = add_caster(sunny, SQUARE_FACES, [-height, -height / 2, height], 25, scale=3)
    picture = show(sunny)
    assert picture.labels == {GROUND}
    assert_shadows(picture, triangles)


@pytest.mark.occlusion
def test_a_caster_behind_an_occluder_still_casts(sunny):
    triangles = add_caster(sunny, SQUARE_FACES, [-1.5, -1, 3], scale=1)
    sunny.send("skin.create", id=SKIN, casts_shadows=False)
    add_square(sunny, 20, -1.1, -0.7, 5, scale=1.6, skin=SKIN)
    picture = show(sunny)
    assert (picture.labels, picture.stats["objects_occluded"]) == ({GROUND, 20}, 1)
    assert_shadows(picture, triangles)


def test_instances_cast_shadows_that_follow_them(sunny):
    places = np.array([[-1, -1, 0], [1, 0.5, 0], [-1, 1, 0]])
    sunny.send("instances.create", id=SET, position=f32(places), visible=bytes([1, 1, 0]))
    add_caster(sunny, SQUARE_FACES, ALOFT, scale=1.5, instances=SET)
    for _ in range(2):
        shown = [(SQUARE_FACES + place) * 1.5 + ALOFT for place in places[:2]]
        assert_shadows(show(sunny), np.concatenate(shown))
        places = -places
        sunny.send("instances.update", id=SET, position=f32(places))


def test_a_cut_out_casts_the_shadow_of_what_is_left(sunny):
    add_texture(sunny, TEXTURE, np.eye(2)[..., None].repeat(4, axis=-1) * 255)
    stages = [{"texture": TEXTURE, "filter": "nearest"}]
    sunny.send("skin.create", id=SKIN, blend="cutout", stages=stages)
    add_caster(sunny, SQUARE_FACES, ALOFT, scale=4, skin=SKIN)
    assert_shadows(show(sunny), tiles(2, lambda x, y: x != y) * 4 + ALOFT)


def test_a_shadow_has_the_level_of_detail_that_the_camera_chose(sunny):
    window = tiles(3, lambda x, y: (x, y) != (1, 1))
    add_mesh(sunny, MESH, {"position": window})
    whole = add_caster(sunny, SQUARE_FACES, ALOFT, scale=4)
    choices = [
        ({"levels": [{"distance": 14.5, "mesh": MESH}]}, whole),
        ({"levels": [{"distance": 13, "mesh": MESH}]}, window * 4 + ALOFT),
        ({"max_distance": 13}, NOTHING),
        ({"shadow_distance": 14.5}, whole),
        ({"shadow_distance": 13}, NOTHING),
    ]
    for lod, (rule, triangles) in enumerate(choices, 50):
        sunny.send("lod.create", id=lod, **rule)
        sunny.send("node.update", id=CASTER, lod=lod)
        assert_shadows(show(sunny), triangles)


def test_the_shadow_of_a_swaying_thing_sways(sunny):
    sunny.send("skin.create", id=SKIN, sway=1)
    raised = add_caster(sunny, SQUARE_FACES + np.array([0, 0, 1]), [-12, -6, 10], skin=SKIN)
    sunny.send("wind.update", strength=0.5, frequency=1)
    for time, swing in [(0.25, 2), (0.75, -2)]:
        sunny.commit(time=time)
        assert_shadows(look(sunny), raised + np.array([swing, 0, 0]))


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("light.update", {"id": SUN, "shadows": False}),
        ("light.update", {"id": SUN, "shadow_distance": 6}),
        ("node.update", {"id": CASTER, "visible": False}),
        ("node.update", {"id": CASTER, "layers": 2}),
        ("skin.update", {"id": SKIN, "casts_shadows": False}),
        ("skin.update", {"id": SKIN, "blend": "alpha"}),
        ("skin.update", {"id": SKIN, "receives_shadows": False}),
    ],
    ids=str,
)
def test_shadows_can_be_turned_off(sunny, command, fields):
    sunny.send("skin.create", id=SKIN)
    triangles = add_caster(sunny, SQUARE_FACES, ALOFT, skin=SKIN)
    if "receives_shadows" in fields:
        sunny.send("node.update", id=GROUND, skin=SKIN)
    camera = ABOVE.fields | {"layers": 1}
    assert_shadows(show(sunny, camera=camera), triangles)
    sunny.send(command, **fields)
    assert_shadows(show(sunny, camera=camera), NOTHING)


def test_only_the_oldest_directional_light_with_shadows_casts_them(sunny):
    add_caster(sunny, SQUARE_FACES, ALOFT)
    sunny.send("light.update", id=SUN, color=[1, 0, 0])
    sunny.send("light.create", id=30, color=[0, 1, 0], **SUNLIGHT)
    bright, dark = (lit(1, [0, 0, 1], [SKYLIGHT, *sun])[0] * 255 for sun in [[SUNLIGHT], []])
    assert_near(show(sunny).color[at(0, 0)][:2], [dark, bright])
    sunny.send("light.update", id=SUN, shadows=False)
    assert_near(show(sunny).color[at(0, 0)][:2], [bright, dark])


def test_shadows_keep_no_history_and_each_view_has_its_own(sunny):
    add_caster(sunny, CUBE_FACES, [0, 0, 1], 25)
    first, slanted = show(sunny), look(sunny, SLANTED)
    assert_same(look(sunny), first)
    views = sunny.call("render", views=[SLANTED.request, ABOVE.request])["views"]
    assert [view["color"] for view in views] == [slanted.result["color"], first.result["color"]]


@pytest.mark.parametrize(
    "fields", [{"rotation_xyzw": [1, 0, 0, 0]}, {"scale": [-2, 2, 2]}], ids=str
)
def test_a_one_sided_caster_casts_whichever_way_it_faces(sunny, fields):
    triangles = add_caster(sunny, SQUARE_FACES, ALOFT)
    sunny.send("node.update", id=CASTER, **fields)
    assert_shadows(show(sunny), triangles)


def test_shadows_stay_sharp_when_something_else_is_far_away(sunny):
    triangles = add_caster(sunny, CUBE_FACES, [0, 0, 1], 25)
    add_square(sunny, 20, -3000, 5000, 100)
    assert_shadows(show(sunny, SLANTED), triangles, SLANTED, margin=0.3)


def test_the_smallest_shadow_map_and_the_widest_blur_leave_open_ground_lit(sunny):
    for resolution in [1, 2, 33]:
        sunny.send("light.update", id=SUN, shadow_resolution=resolution, shadow_softness=16)
        assert_shadows(show(sunny), NOTHING)
