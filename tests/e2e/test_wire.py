"""MessagePack-RPC on a socket: the greeting, the envelope, and bytes that are not messages."""

import contextlib
import struct

import msgpack
import pytest

from harness import SERVER_EXE, Client, notification
from scenes import SQUARE, UNLIT, add_square, assert_squares, brief, furnish, look, show


@pytest.fixture
def stranger(server):
    """A connection that has not said hello."""
    with Client(server.address) as connected:
        yield connected


def test_hello_reports_the_version_the_renderer_and_the_limits(client):
    assert client.welcome["version"] == 1
    assert client.welcome["renderer"] == ("d3d9" if SERVER_EXE else "gl")
    assert client.welcome["device"]
    assert client.welcome["limits"]["message_bytes"] >= 1 << 28
    assert all(limit > 0 for limit in client.welcome["limits"].values())


@pytest.mark.parametrize("command", ["commit", "describe", "render", "skin.create"])
def test_a_command_before_hello_is_denied_and_the_connection_lives(stranger, command):
    error = stranger.refusal(command, **({"id": 1} if command == "skin.create" else {}))
    assert (error["code"], error["command"]) == ("denied", command)
    assert "hello" in error["message"]
    stranger.call("hello", private=True)
    stranger.send("skin.create", id=1)
    assert stranger.commit() == 1


def test_another_version_is_unsupported(stranger):
    error = stranger.refusal("hello", version=99)
    assert error["code"] == "unsupported"
    assert "99" in error["message"]
    assert stranger.call("hello", version=1, private=True)["version"] == 1


def test_a_second_hello_is_refused_and_changes_nothing(scene):
    add_square(scene, 1)
    scene.commit()
    assert scene.refusal("hello", world="elsewhere")["command"] == "hello"
    assert look(scene).labels == {1}


def test_a_whole_conversation_can_be_sent_without_waiting(stranger):
    stranger.send("hello", private=True)
    add_square(furnish(stranger), 1)
    stranger.send("commit")
    assert_squares(look(stranger), {1: (0, 0)})
    assert stranger.errors == []


def test_describe_lists_the_core_commands_and_the_error_codes(client):
    table = client.call("describe")
    commands = {command["name"]: command for command in table["commands"]}
    assert commands.keys() >= {
        *("hello", "describe", "commit", "destroy", "draw", "render", "buffer.create"),
        *("buffer.update", "mesh.create", "mesh.update", "texture.create", "skin.create"),
        *("instances.create", "instances.update", "node.create", "node.update", "node.poses"),
        *("camera.create", "camera.update"),
    }
    assert set(table["errors"]) == {
        *("malformed", "unknown_command", "bad_argument", "unknown_id", "id_in_use"),
        *("out_of_range", "limit", "denied", "unsupported", "renderer"),
    }
    drawn = {field["name"] for field in commands["draw"]["fields"]}
    lasting = {"id", "name", "joint", "animated"}
    assert drawn == {field["name"] for field in commands["node.create"]["fields"]} - lasting


@pytest.mark.parametrize("msgid", [0, 127, 65536, 0xFFFFFFFF])
def test_a_response_carries_the_msgid_of_its_request(client, msgid):
    client.socket.sendall(msgpack.packb([0, msgid, "commit", [{"time": 0.25}]]))
    assert client.receive() == [1, msgid, None, {"frame": 1, "errors": []}]


def test_an_unknown_command_is_named_and_the_connection_lives(client):
    error = client.refusal("node.teleport", id=1)
    assert (error["code"], error["command"]) == ("unknown_command", "node.teleport")
    client.send("node.vanish")
    errors = client.commit_errors() + client.errors
    assert brief(errors) == [("unknown_command", "node.vanish", None)]


@pytest.mark.parametrize("params", [{"time": 1}, [1], [{}, {}], None])
def test_params_must_be_an_array_of_one_map(client, params):
    client.socket.sendall(msgpack.packb([0, 9, "commit", params]))
    kind, msgid, error, result = client.receive()
    assert (kind, msgid, error["code"], result) == (1, 9, "malformed", None)
    assert client.commit() == 1


def test_any_number_is_accepted_for_a_real(scene):
    fields = {"id": 1, "mesh": SQUARE, "skin": UNLIT, "position": [-2, 1.5, 0]}
    scene.socket.sendall(msgpack.packb([2, "node.create", [fields]], use_single_float=True))
    add_square(scene, 2, 2, -1.5)
    assert_squares(show(scene), {1: (-2, 1.5), 2: (2, -1.5)})


def test_a_frame_split_at_any_byte_has_the_same_effect(scene, server):
    add_square(scene, 1)
    scene.commit()
    length = len(notification("node.update", id=1, position=[0, 0, 0]) + notification("commit"))
    with server.connect(private=True) as other:
        for cut in range(1, length):
            x = cut % 7 - 3
            frame = notification("node.update", id=1, position=[x, 0, 0]) + notification("commit")
            scene.socket.sendall(frame[:cut])
            other.commit()  # time enough for the server to have read the first part alone
            scene.socket.sendall(frame[cut:])
            assert_squares(look(scene), {1: (x, 0)})


@pytest.mark.parametrize("tail", [1, 100_000, 300_000, 2_200_000])
def test_the_end_of_a_large_message_is_read_however_little_of_it_comes_last(client, server, tail):
    message = notification("buffer.create", id=1, data=bytes(3 << 20))
    with server.connect(private=True) as other:
        for piece in [message[:1000], message[1000:-tail], message[-tail:]]:
            client.socket.sendall(piece)
            other.commit()  # time enough for the server to have read it
    client.commit()
    assert client.call("stats")["bytes_in"] >= len(message)


def test_a_frame_cut_off_at_any_byte_is_dropped_whole(join):
    watcher = join()
    frame = notification("node.create", id=1, mesh=SQUARE) + notification("commit")
    for cut in range(len(frame)):
        writer = furnish(join())
        writer.socket.sendall(frame[:cut])
        writer.leave()
    picture = look(watcher)
    assert (picture.frame, picture.labels) == (0, set())

    writer = furnish(join())
    writer.socket.sendall(frame)
    writer.leave()
    assert look(watcher).labels == {1}


DATA_FOLLOWS = b"\x93\x02\xadbuffer.create\x91\x81\xa4data"
FATAL = {
    "http": (b"GET / HTTP/1.1\r\n\r\n", "malformed"),
    "reserved byte": (DATA_FOLLOWS + b"\xc1", "malformed"),
    "a map": (msgpack.packb({"command": "commit"}), "malformed"),
    "short array": (msgpack.packb([2, "commit"]), "malformed"),
    "unknown type": (msgpack.packb([7, "commit", [{}]]), "malformed"),
    "numeric method": (msgpack.packb([2, 5, [{}]]), "malformed"),
    "negative msgid": (msgpack.packb([0, -1, "commit", [{}]]), "malformed"),
    "4 GB of bytes": (DATA_FOLLOWS + b"\xc6\xff\xff\xff\xff", "limit"),
    "4 GB of text": (DATA_FOLLOWS + b"\xdb\xff\xff\xff\xff", "limit"),
    "4 billion values": (DATA_FOLLOWS + b"\xdd\xff\xff\xff\xff", "limit"),
    "4 billion pairs": (DATA_FOLLOWS + b"\xdf\xff\xff\xff\xff", "limit"),
    "endless nesting": (DATA_FOLLOWS + b"\x91" * 1000, "limit"),
}


@pytest.mark.parametrize(("data", "code"), FATAL.values(), ids=FATAL)
def test_bytes_that_are_no_message_end_that_connection_only(join, data, code):
    watcher, sender = join(), furnish(join())
    add_square(sender, 1)
    sender.send("commit")
    add_square(sender, 2, 2)
    sender.socket.sendall(data)

    kind, method, (error,) = sender.receive()
    assert (kind, method, error["code"]) == (2, "error", code)
    assert error["message"]
    with contextlib.suppress(ConnectionResetError):
        assert sender.receive() is None
    assert look(watcher).labels == {1}


def test_the_stated_message_limit_is_the_one_enforced(client):
    limit = client.welcome["limits"]["message_bytes"]
    client.socket.sendall(DATA_FOLLOWS + b"\xc6" + struct.pack(">I", limit))
    error = client.receive()[2][0]
    assert error["code"] == "limit"
    assert str(limit) in error["message"]


def test_half_closing_gets_every_reply_and_then_the_end(scene):
    add_square(scene, 1)
    sent = [scene.request(command) for command in ["commit", "render"] * 10]
    replies = scene.leave()
    assert [reply[:3] for reply in replies] == [[1, msgid, None] for msgid in sent]
    assert replies[-1][3]["frame"] == 10
    assert len(replies[-1][3]["color"]) == 640 * 480 * 4
