"""Fixtures. Most tests share one server, and each has a world of its own in it."""

import contextlib
import os
import re
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite(
    *("harness", "scenes", "jumble", "motion", "recordings", "finished_runs", "events", "limited"),
    *("model_reports", "model_pictures", "readme_ball", "relay", "transports", "web_client"),
)

from harness import Server  # noqa: E402
from scenes import furnish  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def apart_from_the_users_server():
    """A command that is given no address finds no server, and inherits no token."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RENDERWIRE_ADDRESS", f"unix://{folder}/socket")
        for name in [name for name in os.environ if re.match("RENDERWIRE_.*TOKEN", name)]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def server():
    """The shared server, which draws."""
    with Server() as running:
        yield running


@pytest.fixture
def null_server():
    """A server of the test's own, which draws nothing."""
    with Server("--renderer", "null") as running:
        yield running


@pytest.fixture(scope="session")
def on_gpu(server):
    """Whether the shared server draws with OpenGL on a GPU."""
    with server.connect(private=True) as client:
        return client.welcome["renderer"] == "gl" and "llvmpipe" not in client.welcome["device"]


@pytest.fixture(scope="session")
def occluding_server(server, on_gpu):
    """OpenGL on a GPU seeks occluders in a small scene only on the plain path."""
    with Server("--draw-path", "plain") if on_gpu else contextlib.nullcontext(server) as running:
        yield running


@pytest.fixture
def client(server, request):
    """A client in a private world."""
    if request.node.get_closest_marker("occlusion"):
        server = request.getfixturevalue("occluding_server")
    with server.connect(private=True) as connected:
        yield connected


@pytest.fixture
def scene(client):
    """A client in a private world that has the SQUARE mesh and the UNLIT skin."""
    return furnish(client)


@pytest.fixture
def twin(server):
    """Another such client, in a world of its own, for a second route to the same picture."""
    with server.connect(private=True) as connected:
        yield furnish(connected)


@pytest.fixture
def join(server, request):
    """`join(**hello)` connects another client to a world named after the test."""
    with contextlib.ExitStack() as clients:
        world = {"world": request.node.nodeid}
        yield lambda **hello: clients.enter_context(server.connect(**world | hello))


@pytest.fixture(scope="session")
def corpus():
    """The folder of real model and image files."""
    folder = os.environ.get("RENDERWIRE_CORPUS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("$RENDERWIRE_CORPUS names no folder of model and image files")
    return Path(folder)
