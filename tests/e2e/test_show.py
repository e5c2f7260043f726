"""`renderwire show`, `serve` with a viewer, and the example that is made to be watched."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest

from gltf_files import Gltf
from harness import BIN, PATIENCE, RENDERWIRE, Server, run_renderwire, wait_until
from model_reports import info
from scenes import add_square, furnish
from web_client import Page, Site, pixels, tree_rows

NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
ANY_PORT = ("--web", "127.0.0.1:0")
SIZE = (160, 120)


def sockets_of(process):
    """The paths of the Unix sockets that it has bound."""
    held = set()
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            held.add(os.readlink(descriptor))
    rows = [line.split() for line in Path("/proc/net/unix").read_text().splitlines()]
    return {Path(row[7]) for row in rows if len(row) > 7 and f"socket:[{row[6]}]" in held}


@contextlib.contextmanager
def showing(path, *options, ending=signal.SIGTERM, warning=None):
    """A page on the file. The command must then end cleanly, with the page still open."""
    with subprocess.Popen(
        [RENDERWIRE, "show", path, *options],
        env=os.environ | NO_DISPLAY,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
    ) as process:
        try:
            with Page(Site(process), SIZE) as page:
                yield page
                (socket,) = sockets_of(process)
                process.send_signal(ending)
                rest, complaints = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert (process.returncode, rest) == (0, b""), complaints
    assert warning in complaints.decode() if warning else b"renderwire" not in complaints
    assert not socket.parent.exists()


def triangle_file(folder, moving=False):
    file = Gltf()
    node = file.shape(name="cart")
    if moving:
        file.animate(node, "translation", [0, 1], file.rows([(0, 0, 0), (0.5, 0, 0)]))
    return file.save(folder)


def record_squares(path, *options, ending=None):
    """A red square in frame 1, which is green in frame 2."""
    with Server("--record", path, *options) as server, server.connect() as client:
        add_square(furnish(client), 1, z=0.1, color=[1, 0, 0, 1])
        client.commit(time=0)
        client.send("node.update", id=1, color=[0, 1, 0, 1])
        client.commit(time=0.01)
        server.stop(ending)


def middle(picture):
    return picture[SIZE[1] // 2, SIZE[0] // 2].tolist()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_with_no_display_a_model_is_shown_in_a_page_until_a_signal(tmp_path, ending):
    path = triangle_file(tmp_path)
    with showing(path, ending=ending, warning="in a browser") as page:
        assert page.until("welcome")["title"] == path.name
        assert "cart" in tree_rows(page.until("tree"))
        page.send("style", grid=False, axes=False, plane="labels", background=[0, 0, 0])
        assert 0.03 < page.resting().any(axis=2).mean() < 0.5


def test_a_model_plays_its_animation(tmp_path):
    with showing(triangle_file(tmp_path, moving=True), *ANY_PORT) as page:
        page.send("camera", position=[0, -4, 1], target=[0, 0, 0], fov_y_degrees=45)
        page.send("style", plane="labels")

        def left_edge(picture):
            image = pixels(picture).astype(int)
            return (abs(image - image[0, 0]).sum(axis=2) > 100).any(axis=0).argmax() / len(image)

        first = left_edge(page.next("picture", lambda it: it["seq"] == page.seq))
        page.next("picture", lambda it: abs(left_edge(it) - first) > 0.04)


def test_a_recording_plays_to_its_end_and_can_be_sought(tmp_path):
    record_squares(tmp_path / "run.mcap")
    with showing(tmp_path / "run.mcap", *ANY_PORT) as page:
        page.until("state", lambda state: state["timeline"]["frame"] == 2)
        page.send("style", grid=False, axes=False)
        assert middle(page.resting()) == [0, 255, 0]
        page.send("seek", frame=1)
        assert middle(page.resting()) == [255, 0, 0]


@pytest.mark.parametrize(
    ("name", "options", "status", "cause"),
    [
        ("absent.obj", [], 1, "absent.obj"),
        ("junk.mcap", [], 1, "junk.mcap"),
        ("junk.mcap", ["--up", "y"], 2, "--up is for models"),
        ("square.obj", ["--web", "nonsense"], 1, "nonsense"),
        ("square.obj", ["--renderer", "crayon"], 2, "crayon"),
        ("square.obj", ["--fast"], 2, "--fast"),
        ("square.obj", ["other.obj"], 2, "one model file or recording"),
    ],
)
def test_what_cannot_be_shown_is_named(tmp_path, name, options, status, cause):
    (tmp_path / "junk.mcap").write_text("not a recording")
    (tmp_path / "square.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    result = run_renderwire("show", tmp_path / name, *options, env=NO_DISPLAY)
    assert (result.returncode, result.stdout) == (status, "")
    assert cause in result.stderr


def test_a_watched_server_finishes_its_recording_when_interrupted(tmp_path):
    record_squares(tmp_path / "run.mcap", *ANY_PORT, ending=signal.SIGINT)
    summary = info(tmp_path / "run.mcap")
    assert (summary["frames"], summary["cut"]) == (2, False)


def test_a_window_with_no_display_fails_and_suggests_the_page(tmp_path):
    socket = tmp_path / "socket"
    result = run_renderwire("serve", "--window", "--listen", f"unix://{socket}", env=NO_DISPLAY)
    assert result.returncode == 1
    assert "--web" in result.stderr
    assert not socket.exists()


def test_the_playground_answers_its_controls_clicks_and_keys():
    with Server() as server, server.connect() as person:
        environment = os.environ | {"RENDERWIRE_ADDRESS": server.address}
        example = subprocess.Popen([BIN / "example-playground"], env=environment)

        def top():
            return person.call("node.bounds", node="balls")["max"][2]

        def frame():
            return person.call("overview")["frame"]

        def settle():
            """Until the balls have stayed low for longer than a bounce takes."""
            high = [frame()]

            def has_settled():
                if top() > 0.6:
                    high.append(frame())
                return frame() > high[-1] + 25

            wait_until(has_settled)

        def rises_after(event):
            person.call("event", **event)
            return top() > 1

        try:
            wait_until(frame)
            controls = person.call("overview")["controls"]
            assert [control["kind"] for control in controls] == ["slider", "toggle", "button"]
            control = {"kind": "control", "client": controls[0]["client"]}
            person.call("event", **control, name="stir", value=0)
            person.call("event", **control, name="gravity", value=20)
            ball = {"node_key": person.call("node.find", path="balls")["key"], "instance": 7}
            for event in [
                control | {"name": "pour", "value": 1},
                {"kind": "key", "name": " ", "value": 1},
                {"kind": "click", "position": [0, 0, 0], **ball},
            ]:
                settle()
                # It is repeated, so that a slow machine cannot miss the rise.
                wait_until(lambda event=event: rises_after(event))
        finally:
            example.kill()
            example.wait()
