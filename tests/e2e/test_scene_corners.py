"""The scene at its extremes: far moves, fleets, deep chains and lost parents."""

import numpy as np
import pytest

from harness import f32, u32
from scenes import ABOVE, add_square, furnish, look

SKIN, SET, CAMERA = 9110, 9120, 9130
DOWN = {"origin": [0, 0, 5], "direction": [0, 0, -1]}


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


def test_a_far_object_out_of_view_costs_an_orthographic_camera_no_precision(scene):
    add_square(scene, 1)
    add_square(scene, 2, z=0.01)
    add_square(scene, 3, 6e6, z=-6e6)
    scene.commit()
    camera = {"position": [0, 0, 10], "ortho_height": 4}
    assert look(scene, camera=camera).labels == {2}


@pytest.mark.parametrize("extra_name", ["plain", "with/slash"])
def test_paths_tell_apart_the_like_named_parts_of_a_fleet(client, extra_name):
    client.send("node.create", id=1, name=extra_name)
    for robot in range(40):
        top = 10 * (robot + 1)
        client.send("node.create", id=top, name=f"r{robot}")
        client.send("node.create", id=top + 1, parent=top)
        client.send("node.create", id=top + 2, parent=top + 1, name="base")
        client.send("node.create", id=top + 3, parent=top + 2, name="base")
    client.commit()
    found = [client.call("node.find", path=path) for path in ["r7/base", "/r7/base/base"]]
    assert [node["id"] for node in found] == [82, 83]
    assert [client.call("node.find", path=path) for path in ["base", "r40/base"]] == [None, None]


def test_moves_at_every_level_of_a_chain_all_apply(client):
    depth = 300
    for level in range(1, depth + 1):
        client.send("node.create", id=level, parent=level - 1 or None)
        client.send("node.create", id=1000 + level, parent=level)
    client.commit()
    client.call("node.transform", node=depth)
    ids = np.random.default_rng(0).permutation([*range(1001, 1001 + depth), 50, 150, 250])
    client.send("node.poses", ids=u32(ids), position=f32([[1, 0, 0]] * len(ids)))
    client.commit()
    places = [client.call("node.transform", node=1000 + level) for level in [49, 50, 200, depth]]
    assert [place["position"][0] for place in places] == [1, 2, 3, 4]


def test_a_sensor_that_has_lost_its_parent_says_so(join):
    car, sensors = join(transient=True), furnish(join())
    car.send("node.create", id=1, name="car", position=[100, 0, 0])
    car.commit()
    sensors.send("node.create", id=1, parent="car")
    sensors.send("camera.create", id=CAMERA, parent=1)
    sensors.commit()
    car.leave()
    errors = [
        sensors.refusal("render", camera=CAMERA),
        sensors.refusal("raycast.batch", node=1, directions=f32([1, 0, 0])),
    ]
    assert all("1 has lost its parent" in error["message"] for error in errors)


def test_a_tiny_direction_is_still_a_direction(scene):
    add_square(scene, 1)
    scene.commit()
    for length in [1e-161, 1e-300]:
        hit = scene.call("raycast", **DOWN | {"direction": [0, 0, -length]})
        assert hit["distance"] == pytest.approx(5, 1e-12)


def test_pick_finds_the_last_instance_of_an_overlay_as_the_picture_does(scene):
    scene.send("skin.create", id=SKIN, depth_test=False)
    scene.send("instances.create", id=SET, position=f32([[0, 0, 1], [0, 0, 2], [0, 0, 0]]))
    add_square(scene, 1, skin=SKIN, instances=SET)
    scene.commit()
    picked = scene.call("pick", **ABOVE.request, x=41, y=40)
    assert picked["instance"] == look(scene).instance[40, 41] == 2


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


def test_text_takes_no_other_skin(scene):
    scene.send("text.create", id=1, text="a")
    scene.send("skin.create", id=SKIN)
    scene.send("node.create", id=2, mesh=1, skin=SKIN)
    assert [(error["code"], error["id"]) for error in scene.commit_errors()] == [
        ("bad_argument", 2)
    ]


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
