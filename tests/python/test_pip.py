"""Each kind of `pip install` gives the package and the command."""

import os
import subprocess

import pytest

from harness import ROOT, THOROUGH
from stage import SQUARE_OBJ

BUILDER = ROOT / "build/conda/bin/python"  # with scikit-build-core, which Debian 12 lacks
OFFLINE = ["--quiet", "--no-index", "--no-build-isolation"]

PICTURE = """
import sys, renderwire as rw
assert rw.__file__.startswith(sys.prefix), rw.__file__
with rw.spawn() as client:
    client.load("plate.obj")
    client.commit()
    picture = client.render({"position": (0, 0, 3)}, planes=["color", "depth"])
print(round(float(picture.depth[240, 320]), 3), picture.rgb[240, 320].any())
"""

pytestmark = pytest.mark.skipif(
    not BUILDER.exists(), reason="scripts/test installs scikit-build-core, given micromamba"
)


def run(*command, cwd):
    outside = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    outside |= {"CC": "cc", "CXX": "c++"}  # not those that conda built its Python with
    return subprocess.check_output(command, cwd=cwd, env=outside, text=True, timeout=1800)


@pytest.fixture(autouse=True)
def compile_quickly(monkeypatch, tmp_path_factory, kind):
    """Without optimising, and only once for the two kinds that read the checkout itself."""
    if THOROUGH:
        return
    monkeypatch.setenv("SKBUILD_CMAKE_BUILD_TYPE", "None")
    if kind != "git":
        monkeypatch.setenv("SKBUILD_BUILD_DIR", str(tmp_path_factory.getbasetemp() / "pip-build"))


@pytest.mark.parametrize("kind", ["checkout", "wheel", "git"])
def test_pip_installs(tmp_path, kind):
    if kind == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    run(BUILDER, "-m", "venv", "--system-site-packages", "--without-pip", "venv", cwd=tmp_path)
    python = tmp_path / "venv/bin/python"
    source = f"git+{ROOT.as_uri()}" if kind == "git" else ROOT
    if kind == "wheel":
        run(BUILDER, "-m", "pip", "wheel", *OFFLINE, "--no-deps", ROOT, cwd=tmp_path)
        (source,) = tmp_path.glob("renderwire-*-cp311-abi3-*.whl")
    run(python, "-m", "pip", "install", *OFFLINE, source, cwd=tmp_path)

    (tmp_path / "plate.obj").write_text(SQUARE_OBJ)
    assert run(python, "-c", PICTURE, cwd=tmp_path) == "3.0 True\n"
    run(python.with_name("renderwire"), "render", "plate.obj", "-o", "plate.png", cwd=tmp_path)
    assert (tmp_path / "plate.png").read_bytes().startswith(b"\x89PNG")
    assert list(tmp_path.glob("venv/lib/*/site-packages/renderwire/py.typed"))
