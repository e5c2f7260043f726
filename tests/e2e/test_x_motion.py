"""Animation and skins of .x files, against poses worked out by hand.

A file's (x, y, z) is our (x, z, y). Direct3D's quarter turn about Y takes X to -Z.
"""

import numpy as np
import pytest

from model_pictures import covered, draw
from model_reports import info, prefab_of
from placed_models import BOUND, COPY, PREFAB
from x_files import SQUARE, TRIANGLE, animation, frame, keys, matrix, x_file

HALF = 0.5**0.5
RATE = "AnimTicksPerSecond { 100; }\n"
NO_TURN, QUARTER_TURN = "1.0,0.0,0.0,0.0", f"{HALF:f},0.0,{-HALF:f},0.0"
TURNED = {"x": (0, 0, -1), "z": (1, 0, 0)}


def arm(**rest):
    """Its tip is at (2, 1, 0) in its own frame."""
    return frame("arm", f"Mesh {{ {TRIANGLE} }}" + frame("tip", at=(2, 1, 0)), **rest)


def show(client, path, time=None, may_warn=False):
    client.send("prefab.create", id=PREFAB, data=prefab_of(path, may_warn=may_warn))
    client.send("node.create", id=COPY, prefab=PREFAB)
    if time is not None:
        client.send("animation.play", id=COPY, time=time, loop=False)
    client.commit()


def place_of(client, name):
    client.send("node.bind", id=BOUND, node=COPY, name=name)
    client.commit()
    return client.call("node.transform", node=BOUND)["position"]


def near(*values):
    return pytest.approx(values, abs=1e-4)


TURN = keys(0, (0, NO_TURN), (200, QUARTER_TURN))
GROW = keys(1, (0, "1.0,1.0,1.0"), (200, "3.0,5.0,1.0"))
MOVE = keys(2, (200, "2.0,4.0,6.0"), (0, "0.0,0.0,0.0"))
ALL_AT_ONCE = (0, matrix()), (200, matrix((0, 0, -3), (0, 5, 0), (1, 0, 0), (2, 4, 6)))
FLIPPED = {"y": (0, -1, 0)}

HALF_WAY = {
    "rotation": ({"at": (0, 0, 10)}, [TURN], (2 * HALF, 10 - 2 * HALF, 1)),
    "negated rotation": (
        {},
        [keys(0, (0, "-1.0,0.0,0.0,0.0"), (200, QUARTER_TURN))],
        (2 * HALF, -2 * HALF, 1),
    ),
    # Direct3D's quarter turn about Z takes X to Y.
    "rotation about z": (
        {},
        [keys(0, (0, NO_TURN), (200, f"{HALF:f},0.0,0.0,{-HALF:f}"))],
        (HALF, 0, 3 * HALF),
    ),
    "scale": (TURNED, [GROW], (0, -4, 3)),
    "position": (TURNED, [MOVE], (1, 1, 3)),
    "all three": ({}, [TURN, GROW, MOVE], (1 + 4 * HALF, 3 - 4 * HALF, 5)),
    "matrix 3": ({}, [keys(3, *ALL_AT_ONCE)], (1 + 4 * HALF, 3 - 4 * HALF, 5)),
    "matrix 4": ({}, [keys(4, *ALL_AT_ONCE)], (1 + 4 * HALF, 3 - 4 * HALF, 5)),
    "mirrored matrix": (
        FLIPPED,
        [keys(4, (0, matrix(**FLIPPED)), (200, matrix(**FLIPPED, **TURNED)))],
        (2 * HALF, -2 * HALF, -1),
    ),
    "matrix into a mirror": ({}, [keys(4, (0, matrix()), (400, matrix(**FLIPPED)))], (2, 0, 0.5)),
    "rotation of a mirrored frame": (FLIPPED, [TURN], (2 * HALF, -2 * HALF, -1)),
    "matrix down to nothing": (
        TURNED,
        [keys(4, (0, matrix(**TURNED)), (200, matrix(*[(0, 0, 0)] * 3)))],
        (0, -1, 0.5),
    ),
}


@pytest.mark.parametrize("case", HALF_WAY)
def test_keys_pose_a_frame_between_their_times(client, tmp_path, case):
    rest, key_lists, tip = HALF_WAY[case]
    show(client, x_file(tmp_path, animation("arm", *key_lists) + arm(**rest) + RATE), time=1)
    assert place_of(client, "tip") == near(*tip)


@pytest.mark.parametrize(
    ("axes", "tip"),
    [
        ({"x": (0, 0, -1), "y": (0, 0, 0), "z": (1, 0, 0)}, (0, -2, 0)),
        ({"y": (1, 1, 0)}, (3, 0, 1)),
    ],
)
def test_a_frame_may_be_flat_or_sheared(client, tmp_path, axes, tip):
    show(client, x_file(tmp_path, arm(**axes) + animation("arm", MOVE)))
    assert place_of(client, "tip") == near(*tip)


def weights(bone, pulls, **offset):
    vertices, amounts = (",".join(map(str, each)) for each in (pulls, pulls.values()))
    return f'SkinWeights {{ "{bone}"; {len(pulls)}; {vertices}; {amounts}; {matrix(**offset)} }}'


def bounds_of(client):
    bounds = client.call("node.bounds", node=COPY)
    return (*bounds["min"], *bounds["max"])


def test_a_skin_follows_its_bones(client, tmp_path):
    """The elbow is at (1, 0, 1). An eighth turn takes (3, 1, 1) to (1 + 2h, 1, 1 - 2h), and would
    take (1, 0, 3) to (1 + 2h, 0, 1 + 2h), but has only a quarter of its weight."""
    skin = weights("still", {0: 1.0, 2: 0.75}) + weights("idle", {})
    skin += weights("elbow", {1: 1.0, 2: 0.25}, at=(-1, 0, -1))
    mesh = f"Mesh {{ 3; 0.0;0.0;0.0;, 3.0;1.0;1.0;, 1.0;0.0;3.0;; 1; 3;0,1,2;; {skin} }}"
    text = frame("body", mesh, at=(50, 0, 0)) + frame("still", frame("elbow", at=(1, 0, 1)))
    show(client, x_file(tmp_path, RATE + text + animation("elbow", TURN)), time=1)
    far = 0.75 * 3 + 0.25 * (1 + 2 * HALF)
    assert bounds_of(client) == near(0, 1 - 2 * HALF, 0, 1 + 2 * HALF, far, 1)


def test_the_four_strongest_bones_move_a_vertex(client, tmp_path):
    pulls = [(0.05, 900), (0.3, 1), (0.2, 2), (0.05, 900), (0.2, 3), (0.1, 4)]
    skin = "".join(weights(f"b{i}", {1: weight}) for i, (weight, _) in enumerate(pulls))
    bones = "".join(frame(f"b{i}", at=(x, 0, 0)) for i, (_, x) in enumerate(pulls))
    show(client, x_file(tmp_path, f"Mesh {{ {TRIANGLE} {skin} }} {bones}"))
    assert bounds_of(client) == near(0, 0, 0, 1 + 1.7 / 0.8, 0, 2)


@pytest.mark.parametrize(("body", "bone"), [(-1, 1), (1, -1), (-1, -1)])
def test_skinned_faces_wind_as_their_bones_place_them(tmp_path, body, bone):
    def square(body, bone):
        mesh = f"Mesh {{ {SQUARE} {weights('bone', dict.fromkeys(range(4), 1.0))} }}"
        text = frame("body", mesh, z=(0, 0, body)) + frame("bone", z=(0, 0, bone))
        return draw(x_file(tmp_path, text))

    expected = square(1, 1)
    assert covered(expected).any()
    assert abs(square(body, bone).astype(int) - expected).max() <= 1


@pytest.mark.parametrize(
    ("stated", "options", "ticks", "seconds", "warning"),
    [
        (RATE, ["--ticks-per-second", 10], [0, 1, 50], 0.5, None),
        ("", ["--ticks-per-second", 10], [0, 1, 50], 5, None),
        ("", [], [0, 160, 9600], 2, None),
        ("AnimTicksPerSecond { 0; }", [], [0, 9600], 2, None),
        ("", [], [0, 1, 2, 48], 2, "seem to count frames"),
    ],
)
def test_ticks_become_seconds(tmp_path, stated, options, ticks, seconds, warning):
    moves = animation("arm", keys(2, *((tick, "0.0,0.0,0.0") for tick in ticks)))
    path = x_file(tmp_path, stated + arm() + moves + animation("arm", keys(2), name="empty"))
    assert info(path, *options, warning=warning)["clips"] == [{"name": "move", "duration": seconds}]


def test_a_real_files_first_keys_agree_with_its_frames(client, corpus, tmp_path):
    """This exporter wrote the rest pose both as matrices and as quaternions."""
    path = tmp_path / "character.x"
    path.write_bytes((corpus / "x/character/character.x").read_bytes())
    show(client, path, may_warn=True)  # its texture is left behind
    client.send("node.bind", id=BOUND, node=COPY, name="Armature_Arm_Left")
    client.commit()
    rest = client.call("node.transform", node=BOUND)["matrix"]
    client.send("animation.play", id=COPY)
    client.commit()
    assert np.allclose(client.call("node.transform", node=BOUND)["matrix"], rest, atol=1e-3)
