"""Conversations for commands.c: the kept recording's frames and keyframes, each then queried."""

import msgpack

import recordings
from harness import f32, notification
from wire_seeds import KEPT

LONGEST_COMMAND = 1500
COMMIT = notification("commit", time=1)
VIEW = {"camera": recordings.VIEW, "width": 8, "height": 6}
QUERIES = [
    notification("render", planes=["color", "depth", "label"], **VIEW),
    notification("render", views=[{"camera": "eye", "width": 4, "height": 4}]),
    notification("pick", x=4, y=3, radius=2, **VIEW),
    notification("query.frustum", **VIEW),
    notification("query.box", min=[-2, -2, -2], max=[2, 2, 2]),
    notification("raycast", origin=[0, 1, 5], direction=[0, 0, -1]),
    notification("raycast.batch", origin=[-3, 3, 5], directions=f32([[0, 0, -1], [1, 0, -1]])),
    notification("node.find", path="robot/hand"),
    notification("node.describe", node="robot"),
    notification("node.transform", node="robot/flag"),
    notification("prefab.describe", id=10),
    *map(notification, ["node.tree", "node.bounds", "stats", "overview"]),
]


def as_client(number):
    return msgpack.packb([1, number, None, None])


def frame(entry):
    messages = map(msgpack.packb, entry["commands"])
    return b"".join(each for each in messages if len(each) <= LONGEST_COMMAND) + COMMIT


def small_scenes():
    """Each runs quickly, and so is mutated often."""
    box = notification("mesh.create", id=1, shape="box") + notification("skin.create", id=2)
    rows = f32([[x, y, 0] for x in range(4) for y in range(3)])
    shown = {"id": 9, "name": "robot", "mesh": 1, "skin": 2}
    yield box + notification("node.create", **shown)
    yield (
        box
        + notification("instances.create", id=3, position=rows)
        + notification("lod.create", id=4, levels=[{"distance": 9, "keep": 0.5}])
        + notification("light.create", id=5, kind="directional", shadows=True)
        + notification("node.create", instances=3, lod=4, **shown)
    )


def visitors():
    return [
        notification("hello", name="a", transient=False),
        notification("subscribe", events=["change", "key"]),
        notification("control.declare", name="b", kind="slider"),
        notification("node.create", id=1, name="a") + COMMIT,
        as_client(1) + notification("node.create", id=1, parent="a") + COMMIT,
        notification("source.select", id=1, world="b", name="a"),
        notification("node.create", id=1) + COMMIT + notification("source.remove", id=1),
        as_client(2) + notification("hello", viewer=True),
        notification("event", kind="key", name="a"),
        as_client(0) + notification("goodbye") + notification("clear") + notification("overview"),
    ]


def commands():
    frames = recordings.entries_of(KEPT, "frame")
    asked = b"".join(QUERIES)
    yield frame(frames[0]) + QUERIES[0] + frame(frames[1]) + asked
    yield frame(next(entry for entry in frames if entry["world"] == "shaded")) + QUERIES[0]
    for keyframe in recordings.entries_of(KEPT, "keyframe")[:2]:
        yield notification("source.select", id=99) + frame(keyframe) + QUERIES[0]
    for scene in small_scenes():
        yield scene + COMMIT + asked + notification("node.update", id=9, scale=2) + COMMIT
    yield b"".join(visitors())
