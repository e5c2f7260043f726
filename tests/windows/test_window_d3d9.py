"""The window presents with Direct3D 9, on the display that scripts/under-wine has started."""

import os

import numpy as np

from desktop import HEADING, MAGENTA, YELLOW, Desktop, add_pair, read_png
from events import next_event
from harness import PATIENCE, Server, next_line, wait_until


def test_the_window_shows_the_scene_resizes_and_takes_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server("--window") as server, server.connect() as client:
        add_pair(client)
        client.call("subscribe", events=["click", "key"])
        window = Desktop(os.environ["DISPLAY"]).window("default")
        large = window.await_still(YELLOW)
        window.resize(480, 360)
        small = window.await_patch(YELLOW, lambda patch: 240 < patch.centre[0] < 400)
        assert small.area < large.area / 2

        window.click(window.await_still(MAGENTA).centre)
        assert next_event(client)["path"] == "pair/magenta"
        window.drag(small.centre, [-30, 20], button=3)
        window.await_patch(YELLOW, lambda patch: patch.is_at(small.centre + np.array([-30, 20]), 5))

        window.key("p")
        assert next_event(client)["name"] == "p"
        assert next_line(server.process).startswith("Saved renderwire-0001.png")
        saved = read_png("renderwire-0001.png")
        between_cards = slice(60, 280)
        wait_until(lambda: np.array_equal(window.pixels()[between_cards], saved[between_cards]))
        window.keep("d3d9")

        window.close()
        assert server.process.wait(PATIENCE) == 0, server.complaints()


def test_closing_leaves_xinput_loaded():
    """Unloading it crashes Wine 8, but too seldom for a test to wait for."""
    with Server("--window", env={"WINEDEBUG": "-all,+loaddll"}) as server:
        Desktop(os.environ["DISPLAY"]).window("default").close()
        assert server.process.wait(PATIENCE) == 0, server.complaints()
        trace = [line for line in server.complaints().splitlines() if "xinput1_4.dll" in line]
    assert ["Unloaded" in line for line in trace] == [False]


def test_the_window_answers_while_a_picture_never_comes(switched):
    with Server("--window", env=switched("lose_every=1", "lost_ms=3600000")):
        window = Desktop(os.environ["DISPLAY"]).window("default")
        window.drag([100, 100], [50, 0], button=3)
        window.click([100, 100])
        assert not window.patch(HEADING)
        window.key("question")
        window.await_patch(HEADING)
