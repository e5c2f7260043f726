"""Every fast path draws what the plain one does, for the examples and for real models."""

import functools
import random

import pytest

from draw_paths import FAST_PATHS, assert_agree, cases, servers_by_path
from harness import WITH_NORMAL
from model_files import corpus_rows
from model_reports import prefab_of
from placed_models import COPY, PREFAB
from relay import EXAMPLES, picture_of

TEXTURED = "gltf/Duck/Duck.glb"
SHOT = {"width": 400, "height": 300, "planes": WITH_NORMAL}


def corpus_models():
    files = [row["file"] for row in corpus_rows()]
    if not files:
        return [pytest.param(None, id="absent")]  # the `corpus` fixture skips it
    return cases(
        files, quick=[TEXTURED, *random.Random(0).sample(sorted(files), min(2, len(files)))]
    )


@pytest.fixture(scope="module")
def servers():
    with servers_by_path() as running:
        yield running


@pytest.fixture(scope="module")
def example_picture(servers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    with servers["plain"].connect() as client:
        # On a CPU, the compute rasteriser takes seconds for each batch of a large picture.
        size = {"width": 400, "height": 240} if client.welcome.get("software") else {}

    @functools.lru_cache(2)
    def picture(name, path):
        return picture_of(name, servers[path], folder, **size)

    return picture


@pytest.mark.parametrize("path", FAST_PATHS)
@pytest.mark.parametrize("name", cases(EXAMPLES, quick=["cloth"]))
def test_an_example_looks_as_on_the_plain_path(example_picture, name, path):
    plain = example_picture(name, "plain")
    assert_agree([example_picture(name, path)], [plain])


def two_sides(server, prefab):
    """From two sides, as the server frames it, part of the way through its first clip."""
    with server.connect(private=True) as client:
        client.send("prefab.create", id=PREFAB, data=prefab)
        client.send("node.create", id=COPY, prefab=PREFAB)
        client.commit()
        if client.call("prefab.describe", id=PREFAB)["clips"]:
            client.send("animation.play", id=COPY, time=0.4)
            client.commit()
        front = client.render(**SHOT)
        client.send("node.update", id=COPY, rotation_xyzw=[0, 0, 1, 0])
        client.commit()
        return [front, client.render(**SHOT)]


@pytest.mark.parametrize("path", FAST_PATHS)
@pytest.mark.parametrize("file", corpus_models())
def test_a_model_looks_as_on_the_plain_path(servers, corpus, file, path, tmp_path):
    prefab = prefab_of(corpus / file, tmp_path / "model.prefab", may_warn=True)
    pictures, plain = (two_sides(servers[each], prefab) for each in (path, "plain"))
    assert_agree(pictures, plain, least_shown=4)  # one model is just four points
