"""`renderwire render` looks through a recorded request's camera, however that was named."""

import numpy as np
import pytest

from films import MOVER, move, read, recording, with_mover
from harness import run_renderwire
from scenes import OVERHEAD, add_square


def live_and_filmed(folder, camera_of):
    """Both sets of pictures, of a turned square that passes another; and what filming said."""
    with recording(folder / "run.mcap") as server, server.connect(name="sim") as client:
        with_mover(client, rotation_xyzw=[0, 0, 1, 2])
        add_square(client, 100, y=2)
        client.send("camera.create", id=3, name="top", **OVERHEAD)
        live = []
        for x in range(3):
            move(client, x, time=x)
            keys = {name: client.call("node.find", path=name)["key"] for name in ("mover", "top")}
            live.append(client.render(camera=camera_of(keys), width=80, height=80).color)
    done = run_renderwire("render", folder / "run.mcap", "-o", folder / "%d.png", "--fps", 1)
    assert done.returncode == 0, done.stderr
    return live, [read(path) for path in sorted(folder.glob("*.png"))], done.stderr


CAMERAS = {
    "by key": lambda keys: keys["top"],
    "follows a key": lambda keys: {"follow": keys["mover"], **OVERHEAD},
    "follows a path": lambda _: {"follow": "mover", **OVERHEAD},
    "follows an id": lambda _: {"follow": MOVER, **OVERHEAD},
    "rides on a path": lambda _: {"parent": "mover", **OVERHEAD},
}


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_film_shows_what_the_live_client_got(tmp_path, camera):
    live, filmed, said = live_and_filmed(tmp_path, CAMERAS[camera])
    assert not said
    assert np.array_equal(filmed, live)


def test_a_camera_whose_parent_is_a_key_gives_way_with_a_warning(tmp_path):
    live, filmed, said = live_and_filmed(
        tmp_path, lambda keys: {"parent": keys["mover"], **OVERHEAD}
    )
    assert "has a key for its parent, so the scene is framed" in said
    assert len(filmed) == len(live)
