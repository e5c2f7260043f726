"""The limits on objects, depth and memory."""

import contextlib
import random
import re
import resource

import pytest

from harness import MIB, Server, f32, notification, run_renderwire, u32, wait_until
from limited import assert_names, limited, usage
from motion import Script
from processes import peak_resident, resident, sanitized, status_bytes
from recordings import pad, replay, run_replay
from scenes import SQUARE, add_square, assert_squares, attribute, furnish, show


def assert_over(client, limit, command, /, **fields):
    client.send(command, **fields)
    [error] = client.commit_errors()
    assert_names(error, limit)
    return error["message"]


def total_memory(client):
    """As the refusal of 1 GiB tells it. The server's limit must be less, and the client's more."""
    message = assert_over(client, "memory", "buffer.create", id=99999, size=1 << 30)
    return int(re.search(r"memory of (\d+)", message)[1]) - (1 << 30)


def with_total(size, *flags):
    return limited("--max-memory", size, "--max-client-memory", "8G", *flags)


def chain(client, first, count, parent=None):
    for id in range(first, first + count):
        client.send("node.create", id=id, parent=id - 1 if id > first else parent)
    return client


# ---- Flags ----


def test_hello_reports_the_limits_that_were_given_with_their_suffixes():
    flags = "--max-memory 1.5GiB --max-gpu-memory 2GB --max-objects 20k --max-unread-seconds 5s"
    with limited(*flags.split(), "--max-client-gpu-memory", "512M") as server:
        limits = server.connect().welcome["limits"]
    assert limits["memory"] == 3 << 29
    assert limits["client_memory"] == 9 << 27
    assert limits["gpu_memory"] == 2_000_000_000
    assert limits["client_gpu_memory"] == 512 * MIB
    assert (limits["objects"], limits["unread_seconds"]) == (20_000, 5)


@pytest.mark.parametrize(
    ("flag", "value", "words"),
    [
        ("--max-memory", "lots", "a size above 0"),
        ("--max-memory", "0", "a size above 0"),
        ("--max-memory", "-1G", "a size above 0"),
        ("--max-objects", "1.5", "a whole number"),
        ("--max-objects", "1MiB", "a whole number"),
        ("--max-unread-seconds", "1M", "seconds"),
        ("--max-message-bytes", "2G", "at most 1073741824"),
    ],
)
def test_a_bad_amount_is_explained(flag, value, words):
    run = run_renderwire("serve", flag, value)
    assert run.returncode == 2
    assert f'{flag} is "{value}"' in run.stderr
    assert words in run.stderr


# ---- Objects and depth ----


def test_objects_of_every_kind_count_and_destroying_makes_room():
    with limited("--max-objects", 10) as server, furnish(server.connect()) as client:
        client.send("prefab.create", id=1, data=chain(Script(), 1, 3).data)
        client.send("node.create", id=2, prefab=1)  # 4 + 1 + 4
        client.commit()
        assert_over(client, "objects", "node.create", id=3, prefab=1)
        client.send("draw", mesh=SQUARE)
        assert_over(client, "objects", "light.create", id=3)
        client.send("camera.create", id=3)
        assert_over(client, "objects", "texture.create", id=4, width=1, height=1)
        client.send("destroy", id=2)
        client.send("node.create", id=2, prefab=1)
        client.commit()
        chain(server.connect(), 1, 10).commit()


def test_depth_covers_creating_reparenting_and_copies():
    with limited("--max-depth", 10) as server, server.connect() as client:
        chain(chain(client, 1, 10), 21, 4).commit()
        assert_over(client, "depth", "node.create", id=11, parent=10)
        assert_over(client, "depth", "camera.create", id=11, parent=10)
        assert "11" in assert_over(client, "depth", "node.update", id=21, parent=7)
        client.send("node.update", id=21, parent=6)
        client.send("prefab.create", id=30, data=chain(Script(), 1, 3).data)
        client.send("node.create", id=31, parent=6, prefab=30)
        assert_over(client, "depth", "node.create", id=32, parent=7, prefab=30)
        assert_over(client, "depth", "prefab.create", id=33, data=chain(Script(), 1, 11).data)


def test_depth_is_judged_exactly_through_random_changes():
    chance, parents, expected = random.Random(1), {}, []

    def depth(id):
        return 1 + depth(parents[id]) if id else 0

    def subtree(top):
        return [top, *(id for kid in parents if parents[kid] == top for id in subtree(kid))]

    with limited("--max-depth", 6) as server, server.connect() as client:
        for fresh in range(1, 2001):
            id, parent = (chance.choice([None, *parents]) for _ in range(2))
            if id and len(parents) > 40:
                client.send("destroy", id=id)
                for gone in subtree(id):
                    del parents[gone]
            elif id and parent not in subtree(id) and chance.random() < 0.6:
                client.send("node.update", id=id, parent=parent)
                if depth(parent) + max(map(depth, subtree(id))) - depth(id) + 1 > 6:
                    expected.append(id)
                else:
                    parents[id] = parent
            else:
                client.send("node.create", id=fresh, parent=parent)
                if depth(parent) == 6:
                    expected.append(fresh)
                else:
                    parents[fresh] = parent
            if fresh % 100 == 0:
                assert [error["id"] for error in client.commit_errors()] == expected
                refusals, expected = len(expected), []
        assert refusals


def test_a_chain_as_deep_as_the_limit_is_built_from_either_end():
    """If each step walked the chain, this would take billions of steps."""
    count = 50_000
    with limited("--max-depth", count) as server, server.connect() as client:
        script = Script()
        chain(chain(script, 1, count), count + 1, count)
        for id in range(2 * count + 1, 3 * count + 1):
            script.send("node.create", id=id)
            if id > 2 * count + 1:
                script.send("node.update", id=id - 1, parent=id)
        client.socket.sendall(script.data)
        client.commit()
        for leaf in 2 * count, 2 * count + 1:
            assert_over(client, "depth", "node.create", id=4 * count, parent=leaf)


# ---- Memory ----

GREEDY = {
    "size": ("buffer.create", {"size": 1 << 30}),
    "texture": ("texture.create", {"width": 8192, "height": 8192}),
    "count": ("instances.create", {"count": 100_000_000, "position": f32([0, 0, 0])}),
    "quantised": ("instances.create", {"rotation_u32": bytes(2 * MIB)}),
    "segments": ("mesh.create", {"shape": "sphere", "segments": 2048}),
    "text": ("text.create", {"text": "wide" * 5, "size": 500}),
}


@pytest.mark.parametrize("asking", GREEDY)
def test_a_small_message_that_asks_for_much_is_refused_and_holds_nothing(asking):
    command, fields = GREEDY[asking]
    with limited("--max-client-memory", "4M") as server, server.connect(name="a") as client:
        before = usage(client, "a")
        assert_over(client, "client_memory", command, id=1, **fields)
        assert usage(client, "a") == before
        assert peak_resident(server) < resident(server) + 16 * MIB


def test_search_trees_and_copies_count_though_their_commands_are_small():
    with limited("--max-client-memory", "6M") as server, furnish(server.connect()) as client:
        client.send("instances.create", id=1, count=100_000)
        add_square(client, 2, instances=1)
        add_square(client, 3, instances=1)  # which shares that tree
        assert_over(client, "client_memory", "node.create", id=4, mesh=SQUARE, instances=1)
        assert_over(client, "client_memory", "instances.update", id=1, count=200_000)
        client.send("instances.update", id=1, count=0)
        client.send("prefab.create", id=5, data=chain(Script(), 1, 5000).data)
        client.send("node.create", id=6, prefab=5)
        assert_over(client, "client_memory", "node.create", id=7, prefab=5)


def test_a_ray_that_needs_too_large_a_tree_is_refused():
    with limited("--max-client-memory", "4M") as server, server.connect() as client:
        client.send("mesh.create", id=1, shape="sphere", segments=330)
        client.send("node.create", id=2, mesh=1)
        client.commit()
        ray = {"origin": [0, 0, 5], "direction": [0, 0, -1]}
        assert_names(client.refusal("raycast", **ray), "client_memory")


def test_meshes_that_share_a_buffer_each_pay_for_the_bounds_of_their_bones():
    formats = {"position": "f32x3", "bones": "u16x4", "weights": "f32x4"}
    vertices = {name: {"buffer": 1, "format": each, "stride": 16} for name, each in formats.items()}
    with limited("--max-client-memory", "4M") as server, server.connect(name="a") as client:
        client.send("buffer.create", id=1, size=3 * 16)
        for id in range(100, 130):
            client.send("mesh.create", id=id, vertices=vertices)
        refused = client.commit_errors()
        assert_names(refused[0], "client_memory")
        assert refused[0]["id"] - 100 >= 20  # of 197 KB each
        assert usage(client, "a")[1] <= 4 * MIB


def test_meshes_hide_others_until_the_memory_for_that_is_spent(null_server):
    def hides(id):
        client.send("mesh.create", id=id, shape="sphere", segments=32, size=[6] * 3)
        client.send("node.update", id=1, mesh=id)
        return show(client, culling="occlusion").stats["objects_occluded"] == 1

    with furnish(null_server.connect()) as client:
        client.send("node.create", id=1)
        add_square(client, 2)
        refused = next(id for id in range(10_000, 13_000) if not hides(id))
        triangles = show(client).stats["triangles"] - 2
        assert refused - 10_000 == 128 * MIB // (8 + 80 * triangles)
        client.send("destroy", id=10_000)
        assert hides(refused + 1)


def test_at_the_limit_a_client_can_rewrite_shrink_destroy_and_look():
    with Server("--max-client-memory", "8M") as server, furnish(server.connect()) as client:
        add_square(client, 1)
        client.send("buffer.create", id=2, size=4 * MIB)
        client.send("instances.create", id=3, count=3 * MIB // 4, label=u32([1]))
        client.commit()
        for id in range(100, 400):
            client.send("buffer.create", id=id, size=4096)
        assert_names(client.commit_errors()[-1], "client_memory")
        assert_over(client, "client_memory", "buffer.append", id=2, data=bytes(MIB))
        client.send("buffer.update", id=2, data=bytes(4 * MIB))
        client.send("node.update", id=1, position=[1, 0, 0])
        assert_squares(show(client), {1: (1, 0)})

        client.send("buffer.update", id=2, data=bytes(16), discard=True)
        client.send("buffer.create", id=4, size=3 * MIB)
        client.send("instances.remove", id=3, first=1, count=3 * MIB // 4 - 1)
        client.send("buffer.create", id=5, size=3 * MIB)
        client.send("destroy", id=4)
        client.send("buffer.create", id=6, size=3 * MIB)
        client.commit()


def test_shrinking_gives_the_memory_back_to_the_machine(null_server):
    with null_server.connect() as client:
        client.send("instances.create", id=1, count=8 * MIB, position=f32([1, 2, 3]))
        client.commit()
        full = resident(null_server)
        client.send("instances.update", id=1, count=1)
        client.commit()
        if not sanitized(null_server):
            wait_until(lambda: resident(null_server) < full - 90 * MIB)
        client.send("mesh.create", id=2, shape="box")
        client.send("node.create", id=3, mesh=2, instances=1)
        client.commit()
        assert client.call("node.bounds")["min"] == [0.5, 1.5, 2.5]


def test_a_resource_is_counted_until_its_last_user_goes(null_server):
    with null_server.connect(name="a") as client:
        client.commit()
        empty = usage(client, "a")
        client.send("texture.create", id=1, width=512, height=512, mipmaps=True)
        client.send("skin.create", id=2, stages=[{"texture": 1}])
        client.send("destroy", id=1)
        client.commit()
        objects, memory, gpu_memory = usage(client, "a")
        assert (objects, gpu_memory) == (1, MIB + MIB // 3)
        assert MIB < memory - empty[1] < MIB + 8192
        client.send("destroy", id=2)
        client.commit()
        assert usage(client, "a") == empty


def test_shared_contents_count_for_each_client_and_once_in_all():
    with with_total("6M") as server, server.connect(name="a") as first:
        empty = total_memory(first)
        second = server.connect(name="b", transient=True)
        for client, id in (first, 1), (second, 1), (first, 2):
            client.send("buffer.create", id=id, data=bytes(2 * MIB))
            client.commit()
        assert [usage(first, name)[2] for name in "ab"] == [4 * MIB, 2 * MIB]
        assert total_memory(first) - empty == pytest.approx(2 * MIB, abs=16384)
        first.send("buffer.update", id=1, data=b"one")
        first.commit()
        assert total_memory(first) - empty == pytest.approx(4 * MIB, abs=16384)
        assert_over(first, "memory", "buffer.update", id=2, data=b"two")
        second.leave()
        first.send("destroy", id=1)
        first.send("destroy", id=2)
        first.commit()
        assert total_memory(first) == empty


@pytest.mark.parametrize("limit", ["memory", "gpu_memory"])
def test_what_departed_clients_left_counts_and_the_error_says_how_to_clear_it(limit):
    with limited("--max-" + limit.replace("_", "-"), "8M") as server:
        leaver, stayer = server.connect(name="leaver"), server.connect()
        leaver.send("buffer.create", id=1, size=5 * MIB)
        leaver.commit()
        assert "clear" not in assert_over(stayer, limit, "buffer.create", id=1, size=4 * MIB)
        leaver.leave()
        successor = server.connect(name="leaver")
        message = assert_over(stayer, limit, "buffer.create", id=1, size=4 * MIB)
        assert "`renderwire clear`" in message
        successor.commit()
        stayer.send("buffer.create", id=1, size=4 * MIB)
        stayer.commit()


def test_sources_and_their_worlds_count_and_few_empty_worlds_are_remembered():
    with with_total("256K") as server, server.connect() as client:
        for id in range(1, 301):
            client.send("source.select", id=id, world=str(id))
            client.send("commit")
            client.send("source.remove", id=id)
        assert len(client.call("overview")["worlds"]) == 257  # and "default"
        assert client.errors == []
        for id in range(1, 301):
            client.send("source.select", id=id, world=f"held {id}")
        client.call("stats")
        assert_names(client.errors[-1], "memory")


@pytest.mark.parametrize("size", [60_000, 16 * MIB])
def test_pending_frames_of_many_connections_are_bounded_together(size):
    message = notification("buffer.update", id=1, data=bytes(size))
    with limited("--max-memory", "8M") as server, server.connect() as bystander:
        hoarders = [server.connect() for _ in range(4)]
        for hoarder in hoarders:
            with contextlib.suppress(OSError):
                hoarder.socket.sendall(message * (48 * MIB // size))
                hoarder.request("stats")
            last = hoarder.receive()
            if last[1] == "error":
                break
        assert_names(last[2][0], "memory")
        assert hoarder is hoarders[2]  # 8 MiB, and an allowance of 129
        bystander.send("node.create", id=1)
        wait_until(lambda: not bystander.commit_errors() or bystander.send("node.create", id=1))


def test_pictures_are_held_to_the_limits():
    with limited("--max-image-pixels", "40M", "--max-client-gpu-memory", "1M") as server:
        client = server.connect()
        view = {"camera": {}, "width": 4000, "height": 4000}
        assert_names(client.refusal("render", **view, samples=4), "image_pixels")
        assert_names(client.refusal("render", **view, views=[{}, {}]), "client_gpu_memory")
        assert client.render(**view, planes=[]).stats["triangles"] == 0


def test_a_recording_replays_into_a_server_with_the_same_limits(tmp_path):
    """Its keyframe makes what two clients held, each near the limits of one."""
    flags, path = ["--max-client-memory", "6M", "--max-objects", 12], tmp_path / "run.mcap"
    with limited(*flags, "--max-memory", "32M", "--record", path) as live:
        clients = [live.connect(name=name) for name in "ab"]
        pad(clients[0])
        for client in clients:
            client.send("buffer.create", id=100, size=5 * MIB)
            chain(client, 1, 10).commit()
        pad(live.connect(world="elsewhere"))
        frame = clients[0].commit()
        held = [usage(clients[0], name) for name in "ab"]
    with limited(*flags, "--max-memory", "32M") as server:
        replay(path, server, "--from", frame + 1)
        for name, (objects, memory, _) in zip("ab", held, strict=True):
            assert usage(server.connect(), name)[:2] == (objects, pytest.approx(memory, abs=4096))
    with limited("--max-depth", 9) as server:
        assert "--max-depth" in run_replay(path, server, "--from", frame + 1).stderr


def test_a_picture_for_which_the_machine_has_no_memory_is_refused_and_the_next_is_right():
    with Server() as server, furnish(server.connect()) as client:
        if sanitized(server) or "llvmpipe" not in client.welcome["device"]:
            pytest.skip("only an unsanitized llvmpipe meets a limit on address space cleanly")
        add_square(client, 1)
        client.send("buffer.create", id=2, size=600 * MIB)
        client.send("mesh.create", id=3, vertices={"position": attribute(2)}, count=3)
        show(client)
        room = status_bytes(server, "VmSize") + 200 * MIB
        resource.prlimit(server.process.pid, resource.RLIMIT_AS, (room, room))

        client.send("buffer.create", id=4, size=600 * MIB)
        client.send("node.create", id=5, mesh=3)
        refusals = [
            *client.commit_errors(),
            client.refusal("render", camera={}, width=8000, height=8000),  # its planes
            client.refusal("render", camera={}, width=4000, height=4000, samples=4),  # its target
            client.refusal("render", camera={}, width=8, height=8, culling="none"),  # the mesh
        ]
        assert [error["code"] for error in refusals] == ["limit"] * 4
        assert all("not enough memory" in error["message"] for error in refusals)
        client.send("destroy", id=5)
        assert_squares(show(client), {1: (0, 0)})
