"""Every row of the corpus's expected.tsv, through `info` and through `convert`."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from finished_runs import succeed
from model_files import corpus_rows
from model_reports import prefab_of

DIRECTX_TICKS_PER_SECOND = 4800
IDS_IN_USE = 1000

# `node.bounds` is exact to the table's digits, but for these shares of a model's size.
SLACK = {
    "x/helicopter/heli.x": 0.05,  # its rotor is at an angle, and the server turns a mesh's box
    "ply/Guanyin.ply": 0.005,  # its points have a width
}


def expected_rows():
    rows = [pytest.param(row, id=row["file"]) for row in corpus_rows()]
    return rows or [pytest.param(None, id="absent")]  # the `corpus` fixture skips it


pytestmark = pytest.mark.parametrize("row", expected_rows())


def expected_bounds(row, posed):
    """The table's, which are in the file's own axes and units, in the world's."""
    prefix = "skinned_" if posed and row["skinned_min"] != "-" else ""
    x, y, z = np.array([row[prefix + end].split() for end in ("min", "max")], float).T
    kind = Path(row["file"]).suffix.lower()
    if kind == ".x":
        corners = np.array([x, z, y])
    elif kind in (".stl", ".ply") or "Z_UP" in row["note"]:
        corners = np.array([x, y, z])
    else:
        corners = np.array([x, -z, y])
    unit = re.search(r"([\d.]+) m a unit", row["note"])
    return np.sort(corners).T * (float(unit[1]) if unit else 1)


def assert_bounds(found, row, posed, slack=0):
    """They may be wider than the table's by `slack`. It has six digits, but for a compressed mesh
    it gives the bounds that the file declares, which allow for a step of quantisation."""
    expected = expected_bounds(row, posed)
    rounding = (1e-3 if "min/max" in row["method"] else 2e-5) * abs(expected).max()
    beyond = (found - expected) * [[-1], [1]]
    assert beyond.min() >= -rounding, (found, expected)
    assert beyond.max() <= rounding + slack * np.ptp(expected, axis=0).max(), (found, expected)


def test_info_gives_the_counts_times_and_bounds(corpus, row):
    timeless = row["longest_s"] == "unspecified"
    options = ["--ticks-per-second", DIRECTX_TICKS_PER_SECOND] if timeless else []
    found = json.loads(succeed("info", corpus / row["file"], "--json", *options))
    counts = ["triangles", "points", "lines", "bones", "animations"]
    assert {key: found[key] for key in counts} == {key: int(row[key]) for key in counts}

    longest = int(row["longest_ticks"]) / DIRECTX_TICKS_PER_SECOND if timeless else row["longest_s"]
    durations = [clip["duration"] for clip in found["clips"]]
    assert max(durations, default=0) == pytest.approx(float(longest), rel=1e-5)

    assert_bounds([found["min"], found["max"]], row, posed=False)
    assert_bounds([found["posed_min"], found["posed_max"]], row, posed=True)


def test_a_raw_client_places_the_converted_model_whatever_ids_it_uses(
    corpus, row, client, tmp_path
):
    data = prefab_of(corpus / row["file"], tmp_path / "model.prefab", may_warn=True)

    for taken in range(1, IDS_IN_USE + 1):
        client.send("node.create", id=taken)
    prefab, copy = IDS_IN_USE + 1, IDS_IN_USE + 2
    client.send("prefab.create", id=prefab, data=data)
    client.send("node.create", id=copy, prefab=prefab)
    client.commit()

    assert len(client.call("prefab.describe", id=prefab)["clips"]) == int(row["animations"])
    stats = client.render(width=16, height=16, culling="none").stats
    assert stats["triangles"] == int(row["triangles"])
    bounds = client.call("node.bounds", node=copy)
    found, slack = [bounds["min"], bounds["max"]], SLACK.get(row["file"], 0)
    assert_bounds(found, row, posed=True, slack=slack)
