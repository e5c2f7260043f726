"""The terrain and the city, run as a user runs them. Each has a server to itself."""

import os
import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import BIN, PATIENCE, Server, rows

HOUSE, OFFICE, TOWER, TREE = 1, 2, 3, 4
SEA_DEPTH, PEAK = 40, 620


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def viewer(server):
    with server.connect() as client:
        yield client


def run(server, name, *arguments):
    return subprocess.run(
        [BIN / f"example-{name}", *arguments],
        env=os.environ | {"RENDERWIRE_ADDRESS": server.address},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


def channels_from(server, name, path, *arguments):
    """The red, green and blue of the example's picture."""
    result = run(server, name, path, *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return np.moveaxis(np.asarray(Image.open(path).convert("RGB"), int), 2, 0)


def ground_at(viewer, x, y):
    return viewer.call("raycast", origin=[x, y, 1000], direction=[0, 0, -1])["position"][2]


def test_the_island_has_sea_sand_grass_and_snow_under_a_sky(server, tmp_path):
    red, green, blue = channels_from(server, "terrain", tmp_path / "out.png")
    assert (blue[0] > red[0] + 20).all()
    red, green, blue = red[130:], green[130:], blue[130:]
    assert 0.2 < (blue > red + 60).mean() < 0.6
    assert 0.005 < ((red > 180) & (red > blue + 35)).mean() < 0.1
    assert 0.2 < ((green > red + 15) & (green > blue + 25)).mean() < 0.6
    assert 0.001 < (np.minimum(red, blue) > 200).mean() < 0.05


def test_the_terrain_has_two_million_triangles_in_tiles_that_cull(server, viewer):
    assert run(server, "terrain").returncode == 0
    # 100 m of ground around the origin, where four tiles meet; the horizon is one more object.
    camera = {"position": [0, 0, 1000], "target": [0, 0, 0], "ortho_height": 100}
    few = viewer.render(camera=camera, width=32, height=32, culling="frustum").stats
    every = viewer.render(camera=camera, width=32, height=32, culling="none").stats
    assert (few["objects_drawn"], every["objects_drawn"]) == (4 + 1, 256 + 1)
    assert every["triangles"] - few["triangles"] == 2 * 1024 * 1024 - 4 * 2 * 64 * 64


def test_a_height_map_gives_heights_and_normals_with_north_at_the_top(server, viewer, tmp_path):
    Image.fromarray(np.uint8([[153, 255], [51, 153]])).save(tmp_path / "slope.png")
    channels_from(server, "terrain", tmp_path / "out.png", tmp_path / "slope.png")
    slope = 0.4 * (PEAK + SEA_DEPTH) / 4096
    for x, y in [(1, 2), (-1900, -1801), (2001, 1950), (1500, -701)]:
        expected = 0.6 * (PEAK + SEA_DEPTH) - SEA_DEPTH + slope * (x + y)
        assert ground_at(viewer, x, y) == pytest.approx(expected, abs=0.01)

    camera = {"position": [0, 0, 1000], "target": [0, 0, 0]}
    normal = viewer.render(camera=camera, width=8, height=8, planes=["normal"]).normal
    assert np.allclose(
        normal, np.array([-slope, -slope, 1]) / np.hypot(1, slope * 2**0.5), atol=0.01
    )


def test_an_unreadable_height_map_is_named(server, tmp_path):
    (tmp_path / "heights.png").write_text("no image")
    result = run(server, "terrain", tmp_path / "out.png", tmp_path / "heights.png")
    assert result.returncode == 1
    assert "heights.png: cannot read the height map" in result.stderr
    assert not (tmp_path / "out.png").exists()


def test_the_city_has_red_roofs_trees_and_windows_under_a_sky(server, tmp_path):
    red, green, blue = channels_from(server, "city", tmp_path / "out.png")
    assert (blue[0] > red[0] + 20).all()
    red, green, blue = red[315:], green[315:], blue[315:]
    assert 0.04 < (red > green + 50).mean() < 0.3
    assert 0.01 < ((green > red + 15) & (green > blue + 25)).mean() < 0.2
    # Bare walls would leave only the buildings' outlines.
    assert (abs(np.diff(red)) > 20).mean() > 0.15


def test_the_city_has_its_buildings_in_a_few_draw_calls(server, viewer):
    assert run(server, "city").returncode == 0
    everything = viewer.call("query.box", min=[-1e4] * 3, max=[1e4] * 3)
    labels = rows(everything, "label")
    houses, offices, towers = map(labels.count, [HOUSE, OFFICE, TOWER])
    assert houses + offices + towers == 10_000
    assert houses > offices > towers > 0

    camera = {"position": [0, -2000, 500], "target": [0, 0, 0]}
    picture = viewer.render(camera=camera, planes=["label"])
    assert picture.labels >= {HOUSE, OFFICE, TOWER, TREE}
    assert picture.stats["objects_drawn"] > 100 * picture.stats["draw_calls"]


def test_the_city_is_simpler_from_afar(server, viewer):
    assert run(server, "city").returncode == 0

    def stats_from(height):
        camera = {"position": [0, 0, height], "target": [0, 0, 0]}
        return viewer.render(camera=camera, width=32, height=32, culling="none").stats

    near, far = stats_from(300), stats_from(5000)
    assert far["triangles"] < 0.7 * near["triangles"]
    assert 10_000 < far["objects_drawn"] < near["objects_drawn"]
