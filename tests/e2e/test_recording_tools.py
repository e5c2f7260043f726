"""`renderwire info`, `dump` and `trim`, on recordings."""

import base64
import json
import struct
import subprocess
import zlib

import numpy as np
import pytest

from finished_runs import output_of
from harness import PATIENCE, RENDERWIRE, ROOT, Server, f32, notification, run_renderwire, u32
from libzstd import compress
from recordings import (
    CHUNK,
    GUIDE,
    MAGIC,
    chunks_of,
    differences,
    entries_of,
    observe,
    pad,
    records,
    replay,
)

ODD_NAME = 'a "b"\\\x1b[31m\u009b é 🦊'
BOX, BALL, CLIP, SHADER, SKIN = range(1, 6)


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def info(path):
    return strict_json(output_of("info", path, "--json"))


def dump(path, *options):
    return [strict_json(line) for line in output_of("dump", path, *options).splitlines()]


def numbers(lines, kind="frame"):
    return [line["frame"] for line in lines if line["kind"] == kind]


def stderr_of(*arguments, status=1):
    run = run_renderwire(*arguments)
    assert run.returncode == status
    return run.stderr


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A recording, and what its world "lab" showed after each of its frames.

    Frames 1-4 and 6-9 are the lab's two episodes, at 0, 0.5, 1 and 1.5 s. Frame 5 is a private
    world's, and frame 10 is long enough to bring on keyframes. Frame 3 has a render after it.
    """
    path, seen = tmp_path_factory.mktemp("tools") / "run.mcap", {}
    with (
        Server("--renderer", "null", "--record", path) as server,
        server.connect(name="sim", world="lab") as sim,
    ):
        sim.send("mesh.create", id=BOX, shape="box")
        sim.send("node.create", id=BALL, name="ball", mesh=BOX)
        for frame in [1, 2, 3, 4, 6, 7, 8, 9]:
            if frame == 6:
                with server.connect(name=ODD_NAME, private=True) as guest:
                    guest.commit(time=7)
                    assert guest.leave() == []
            sim.send("node.poses", ids=u32([BALL]), position=f32([frame / 10, 0, 0]))
            sim.commit(time=(frame - 1) % 5 / 2)
            seen[frame] = sim.call("node.transform", node=BALL)["position"]
            if frame == 3:
                sim.render(width=4, height=4)
        pad(sim)
        sim.commit(time=2)
    return path, seen


@pytest.fixture
def broken(run, tmp_path):
    """Copies of that recording: one that has lost its index, and one with a bad first chunk."""
    data, chunks = bytearray(run[0].read_bytes()), chunks_of(run[0])
    (cut := tmp_path / "cut.mcap").write_bytes(data[: chunks[-1].end + 3])
    data[chunks[0].end - 20] ^= 0xFF
    (damaged := tmp_path / "damaged.mcap").write_bytes(data)
    return cut, damaged


# ---- info ----


def test_info_knows_a_recording_by_its_content_and_lists_what_it_holds(run, tmp_path):
    (disguised := tmp_path / "run.obj").write_bytes(run[0].read_bytes())
    report = info(disguised)
    expected = {"frames": 11, "format": 1, "renders": 1, "keyframes": 1, "cut": False}
    assert {key: report[key] for key in expected} == expected
    assert report["bytes"] == disguised.stat().st_size
    assert report["wall_seconds"] == pytest.approx(dump(disguised)[-1]["wall_time"], abs=1e-5)
    lab, private = report["worlds"]
    assert (lab["name"], lab["frames"], lab["episodes"]) == ("lab", 10, 2)
    assert lab["clients"] == [{"name": "sim", "frames": 10}]
    assert [list(span.values()) for span in lab["episode_spans"]] == [[1, 4, 0, 1.5], [6, 11, 0, 2]]
    assert (private["private"], private["clients"][0]["name"]) == (True, ODD_NAME)


def test_info_for_people_keeps_names_from_steering_the_terminal(run):
    report = output_of("info", run[0])
    assert "Frames      11\n" in report
    assert "episode 2: frames 6 to 11, 0 to 2 s\n" in report
    assert 'client "a "b"\\?[31m' in report
    assert "\u009b" not in report


def test_info_says_when_a_file_is_cut_or_damaged(broken):
    cut, damaged = (run_renderwire("info", path, "--json") for path in broken)
    report = strict_json(cut.stdout)
    assert (cut.returncode, report["cut"], report["frames"]) == (0, True, 11)
    assert (damaged.returncode, strict_json(damaged.stdout)["damaged"]) == (1, True)
    assert "damaged.mcap" in damaged.stderr


# ---- dump ----


def test_dump_prints_a_line_for_each_entry(run):
    lines = dump(run[0])
    stored = [entry for entry in entries_of(run[0]) if entry["kind"] != "keyframe"]
    assert [(line["kind"], line["frame"]) for line in lines] == [
        (entry["kind"], entry["frame"]) for entry in stored
    ]
    assert lines[0]["commands"][0] == {
        "command": "mesh.create",
        "fields": {"id": 1, "shape": "box"},
    }
    assert lines[0]["commands"][2]["fields"]["position"] == {"rows": 1, "type": "f32", "width": 3}
    assert [line["name"] for line in lines if line["private"] and "name" in line] == [ODD_NAME]
    assert output_of("dump", run[0]).isascii()
    assert numbers(dump(run[0], "--keyframes"), "keyframe") == [10]


@pytest.mark.parametrize(
    ("options", "frames"),
    [
        ("--from 3 --until 6", [3, 4, 5, 6]),
        ("--from 3 --until 6 --world lab", [3, 4, 6]),
        ("--from 11", [11]),
        (f"--from 10 --until {2**64 - 1}", [10, 11]),
        ("--world lab --from 0.5s --until 1.2s", [2, 3]),
        ("--world lab --episode 2 --until 0.5s", [6, 7]),
    ],
)
def test_dump_keeps_to_the_frames_chosen(run, options, frames):
    assert numbers(dump(run[0], *options.split())) == frames


def test_dump_gives_bulk_data_in_full_on_request(tmp_path):
    path, scalars = tmp_path / "bulk.mcap", [0.1, np.nan, np.inf, -np.inf]
    blobs = [bytes(range(250, 250 + size)) for size in range(5)]
    with Server("--renderer", "null", "--record", path) as server, server.connect() as client:
        client.send("instances.create", id=1, scalar=f32(scalars), uv_offset=f32([[1, 2]] * 4))
        client.send("camera.create", id=2, far=np.inf, near=0.1 + 0.2)
        client.send(
            "prefab.create", id=3, data=notification("instances.create", id=1, label=u32(9))
        )
        for id, blob in enumerate(blobs, 4):
            client.send("buffer.create", id=id, data=blob)
        client.commit()
    commands = dump(path, "--columns", "--bytes")[0]["commands"]
    instances, camera, prefab, *buffers = (command["fields"] for command in commands)
    assert instances["scalar"] == [0.1, "NaN", "Infinity", "-Infinity"]
    assert instances["uv_offset"] == [[1, 2]] * 4
    assert camera == {"id": 2, "far": "Infinity", "near": 0.1 + 0.2}
    assert prefab["data"] == [{"command": "instances.create", "fields": {"id": 1, "label": [9]}}]
    assert [base64.b64decode(each["data"]["base64"], validate=True) for each in buffers] == blobs


def test_dump_ends_quietly_when_its_reader_leaves(run):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([RENDERWIRE, "dump", run[0], "--bytes"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(PATIENCE)) == (b"", 0)


def test_dump_names_damage_and_goes_on_after_it(broken):
    result = run_renderwire("dump", broken[1])
    assert (result.returncode, "damaged.mcap" in result.stderr) == (1, True)
    assert numbers(map(strict_json, result.stdout.splitlines()))[-1] == 11


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--from 12", 1, "has 11 frames"),
        (f"--from {2**64 - 1}", 1, "has 11 frames"),
        ("--from 5 --until 4", 1, "comes after"),
        ("--world nowhere", 1, "nowhere"),
        ("--world lab --episode 3", 1, "episode"),
        ("--from 1.5", 2, "2.5s"),
    ],
)
def test_a_part_that_is_not_there_is_refused(run, options, status, words):
    assert words in stderr_of("dump", run[0], *options.split(), status=status)


# ---- trim ----


def test_trim_opens_with_a_jump_and_keeps_wall_times_and_renders(run, tmp_path, null_server):
    (path, seen), out = run, tmp_path / "out.mcap"
    assert (
        output_of("trim", path, "-o", out, "--from", 2, "--until", 3)
        == f"wrote 2 frames to {out}\n"
    )
    jump, *copied = dump(out)
    assert (jump["kind"], jump["frame"], numbers(copied), numbers(copied, "render")) == (
        "jump", 0, [1, 2], [2]
    )  # fmt: skip
    originals = dump(path, "--from", 2, "--until", 3)
    for key in ["log_time", "time", "client", "commands"]:
        assert [line[key] for line in copied] == [line[key] for line in originals]
    for frame in range(3):
        replay(out, null_server, "--until", frame)
        with null_server.connect(world="lab") as viewer:
            assert viewer.call("node.transform", node="ball")["position"] == seen[frame + 1]


def test_a_trimmed_episode_is_the_first_and_only_one_of_its_file(run, tmp_path):
    output_of("trim", run[0], "-o", out := tmp_path / "out.mcap", "--world", "lab", "--episode", 2)
    (lab,) = info(out)["worlds"]
    assert (lab["frames"], lab["episodes"], lab["last_time"]) == (6, 1, 2)
    assert numbers(dump(out, "--from", "0.5s", "--until", "1s")) == [2, 3]


def test_a_trimmed_file_replays_to_the_live_pixels_shaders_included(tmp_path):
    path, out = tmp_path / "run.mcap", tmp_path / "out.mcap"
    surface = "void surface(inout Surface s) { s.color.rgb = vec3(1.0, 0.5, 0.0); }"
    keys = {"times": f32([0, 4]), "values": f32([[0, 0, 0], [2, 1, 0]])}
    with Server("--allow-shaders", "--record", path) as server:
        with server.connect(name="sim") as sim:
            sim.send("mesh.create", id=BOX, shape="box")
            sim.send("shader.create", id=SHADER, surface=surface)
            sim.send("skin.create", id=SKIN, shader=SHADER)
            sim.send("node.create", id=BALL, name="ball", mesh=BOX, skin=SKIN)
            sim.send(
                "clip.create", id=CLIP, channels=[{"node": BALL, "property": "position"} | keys]
            )
            sim.send("animation.play", id=BALL, clip=CLIP)
            sim.send("destroy", id=SHADER)
            for time in range(4):
                sim.send("draw", mesh=BOX, position=[-2, time / 2, 0])
                sim.commit(time=time)
            live = observe(sim)
            sim.call("record.sync")
        # The file is still being written, and is copied as far as it goes.
        assert "cut short" in stderr_of("trim", path, "-o", out, "--from", 3, status=0)
        replay(out, server, "--as", "again")
        with server.connect(world="again") as viewer:
            assert differences(observe(viewer), live) == []


def test_trim_makes_a_cut_file_complete(run, broken, tmp_path):
    out = tmp_path / "out.mcap"
    assert "cut short" in stderr_of("trim", broken[0], "-o", out, status=0)
    report = info(out)
    assert (report["cut"], report["frames"], report["keyframes"]) == (False, 11, 1)
    assert [world["private"] for world in report["worlds"]] == [False, True]
    assert output_of("diff", run[0], out) == "the same in all 11 frames\n"


def with_bytes_replaced(path, old, new):
    """A recording's first chunk, as a file, with some bytes traded for as many others."""
    data, chunk = path.read_bytes(), chunks_of(path)[0]
    plain = chunk.plain.replace(old, new)
    packed = compress(plain)
    body = data[chunk.start + 9 :][:24]
    body += struct.pack("<II4sQ", zlib.crc32(plain), 4, b"zstd", len(packed)) + packed
    start = next(at for opcode, at, _ in records(data, len(MAGIC)) if opcode == GUIDE)
    return data[:start] + struct.pack("<BQ", CHUNK, len(body)) + body


def test_trim_drops_refused_commands_and_counts_them(tmp_path):
    path, out = tmp_path / "run.mcap", tmp_path / "out.mcap"
    with Server("--renderer", "null", "--record", path) as server, server.connect() as client:
        for id in [0xAAAA, 0xBBBB, 0xCCCC]:
            client.send("node.create", id=id, name=hex(id))
        client.commit()
    path.write_bytes(with_bytes_replaced(path, b"id\xcd\xbb\xbb", b"id\xcd\xaa\xaa"))
    said = stderr_of("trim", path, "-o", out, status=0)
    assert "dropped 1 refused command\n" in said
    assert "frame 1: node.create" in said
    assert [each["fields"]["name"] for each in dump(out)[0]["commands"]] == ["0xaaaa", "0xcccc"]


def test_a_recording_of_every_command_is_the_same_however_it_is_trimmed(tmp_path):
    kept = ROOT / "tests/recordings/format-1.mcap"
    whole, early, late, direct = (tmp_path / f"{number}.mcap" for number in range(4))
    frames = info(kept)["frames"]
    assert numbers(dump(kept, "--keyframes", "--columns")) == list(range(1, frames + 1))
    output_of("trim", kept, "-o", whole)
    output_of("diff", kept, whole, "--tolerance", 0)
    output_of("trim", kept, "-o", early, "--from", 2)
    output_of("trim", early, "-o", late, "--from", frames // 2)
    output_of("trim", kept, "-o", direct, "--from", frames // 2 + 1)
    output_of("diff", late, direct, "--tolerance", 0)


def test_trim_saves_what_follows_damage_and_otherwise_leaves_no_file(broken, tmp_path):
    out, before = tmp_path / "out.mcap", set(tmp_path.iterdir())
    assert "damaged.mcap" in stderr_of("trim", broken[1], "-o", out)
    assert set(tmp_path.iterdir()) == before
    assert output_of("trim", broken[1], "-o", out, "--from", 11).startswith("wrote 1 frame to ")


def test_trim_overwrites_only_when_forced_and_never_its_input(run, tmp_path):
    path, out, link = run[0], tmp_path / "out.mcap", tmp_path / "link.mcap"
    original = path.read_bytes()
    link.symlink_to(path)
    for itself in [path, link]:
        assert "itself" in stderr_of("trim", path, "-o", itself, "--force", status=2)
    assert "plain file" in stderr_of("trim", path, "-o", tmp_path, "--force")
    out.write_text("precious")
    assert "--force" in stderr_of("trim", path, "-o", out)
    assert (out.read_text(), path.read_bytes()) == ("precious", original)
    output_of("trim", path, "-o", out, "--force")
    assert info(out)["frames"] == 11
