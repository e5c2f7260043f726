"""tls:// and HTTPS."""

import contextlib
import os
import socket
import ssl
import subprocess

import numpy as np
import pytest

from certificates import Authority, usual_authority
from harness import (
    ALL_PLANES,
    BIN,
    NULL,
    PATIENCE,
    Client,
    Server,
    notification,
    run_renderwire,
    tls_context,
    trusting,
)
from mock_library import preloading
from scenes import furnish
from transports import CompressingClient
from web_client import Page, Site

TLS = ["tls://127.0.0.1:0"]


@pytest.fixture(scope="module")
def secure():
    with Server(listen=[*TLS, "tcp://127.0.0.1:0"]) as server:
        yield server


def greeted(address, **hello):
    client = Client(address)
    client.call("hello", **hello)
    return client


def stats_complaint(address, **env):
    result = run_renderwire("stats", address, env=trusting() | env)
    assert result.returncode != 0
    return result.stderr


@pytest.mark.parametrize("connect", [greeted, CompressingClient])
def test_megabytes_of_noise_go_there_and_back(secure, connect):
    side = 1024
    noise = np.random.default_rng(1).integers(0, 256, (side, side, 4), "u1")
    noise[..., 3] = 255
    with connect(secure.address, private=True) as client:
        client.send("texture.create", id=1, width=side, height=side, data=noise.tobytes())
        client.send("skin.create", id=2, lit=False, stages=[{"texture": 1, "filter": "nearest"}])
        client.send("mesh.create", id=3, shape="plane", size=[2, 2, 1])
        client.send("node.create", id=4, mesh=3, skin=2)
        client.commit()
        camera = {"position": [0, 0, 1], "fov_y_degrees": 90}
        assert np.array_equal(client.render(camera=camera, width=side, height=side).color, noise)


def test_the_library_works_while_its_program_exits(secure):
    result = subprocess.run(
        [BIN / "part-at-exit", secure.address],
        env=os.environ | trusting(),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (result.returncode, result.stdout) == (0, "delivered\nconnected again\n")


@pytest.mark.parametrize("how", ["plain", "compressed"])
def test_the_library_carries_as_much_and_outlives_its_server(how):
    with (
        Server(listen=TLS) as server,
        subprocess.Popen(
            [BIN / "round-trip", server.address, how],
            env=os.environ | trusting(),
            stdout=subprocess.PIPE,
            text=True,
        ) as program,
    ):
        verdict = program.stdout.readline()
        server.kill()
        assert verdict == "the same\n"
        assert "lost the connection" in program.stdout.read()
        assert program.wait(PATIENCE) == 0


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_a_half_closed_client_gets_every_reply_and_a_proper_end(secure, version):
    with Client(secure.address.replace("tls", "tcp")) as client:
        context = tls_context()
        context.maximum_version = version
        context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
        client.socket = context.wrap_socket(
            client.socket, server_hostname="127.0.0.1", suppress_ragged_eofs=False
        )
        client.call("hello", private=True)
        asked = [client.request("render", width=700, height=700) for _ in range(8)]
        assert [(each[1], len(each[3]["color"])) for each in client.leave()] == [
            (msgid, 700 * 700 * 4) for msgid in asked
        ]


def test_a_client_that_reads_nothing_is_pushed_back_and_stalls_nobody():
    with (
        Server(*NULL, "--max-unread-bytes", 1 << 20, listen=TLS) as server,
        server.connect() as deaf,
    ):
        deaf.request("render", width=1500, height=1500, planes=ALL_PLANES)
        frame = notification("buffer.update", id=1, data=bytes(1 << 20)) + notification("commit")
        deaf.socket.settimeout(0.5)
        with pytest.raises(TimeoutError):
            for _ in range(200):
                deaf.socket.sendall(frame)
        with server.connect(private=True) as other:
            assert other.commit() == 1
        deaf.socket.settimeout(PATIENCE)
        assert len(deaf.response(deaf.last_msgid)["depth"]) == 1500 * 1500 * 4


def test_peers_that_vanish_or_send_rubbish_end_only_themselves(secure):
    for _ in range(5):
        with furnish(secure.connect(private=True)) as client:
            client.request("render", width=1000, height=1000)
            client.socket.recv(1)
    with secure.connect() as client, contextlib.suppress(ssl.SSLError):
        socket.socket.sendall(client.socket, b"\x17\x03\x03\x00\x20" + bytes(32))
        assert client.receive() is None
    long_handshake = (
        b"\x16\x03\x01\x40\x00\x01\x01\x00\x00" + bytes(0x4000 - 4) + b"\x16\x03\x01\x40\x00"
    )
    for rubbish in b"\x16" + bytes(99), long_handshake:
        with Client(secure.address.replace("tls", "tcp")) as client:
            client.socket.sendall(rubbish)
            assert len(b"".join(iter(lambda: client.socket.recv(100), b""))) < 100
    with secure.connect(private=True) as client:
        assert client.commit() == 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_nothing_older_than_tls_1_2_is_spoken(secure):
    context = tls_context()
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_1
    with (
        Client(secure.address.replace("tls", "tcp")) as client,
        pytest.raises(ssl.SSLError, match="ALERT_PROTOCOL_VERSION"),
    ):
        context.wrap_socket(client.socket, server_hostname="127.0.0.1")


def test_the_library_checks_the_address_or_the_name(secure):
    for address in secure.address, secure.address.replace("127.0.0.1", "localhost"):
        said = run_renderwire("stats", address, env=trusting())
        assert said.returncode == 0, said.stderr


@pytest.mark.parametrize(
    ("flaw", "host", "words"),
    [
        ({"days": (-2, -1)}, "127.0.0.1", "has expired"),
        ({"days": (1, 2)}, "127.0.0.1", "not yet valid"),
        ({"hosts": ["localhost"]}, "127.0.0.1", "another name than 127.0.0.1"),
        ({"hosts": ["127.0.0.1", "other.test"]}, "localhost", "another name than localhost"),
    ],
)
def test_the_library_says_what_is_wrong_with_a_certificate(flaw, host, words):
    with Server(*NULL, *usual_authority().issue(**flaw), listen=TLS) as server:
        assert words in stats_complaint(server.address.replace("127.0.0.1", host))


def test_the_library_names_other_causes(secure, tmp_path):
    tls, tcp = secure.addresses
    stranger = Authority()
    assert "unknown issuer" in stats_complaint(tls, RENDERWIRE_CA_FILE=stranger.file)
    assert "unknown issuer" in stats_complaint(tls, RENDERWIRE_CA_FILE="")
    assert "No such file" in stats_complaint(tls, RENDERWIRE_CA_FILE=str(tmp_path / "absent"))
    assert "use tls://" in stats_complaint(tls.replace("tls", "tcp"))
    assert "use tcp://" in stats_complaint(tcp.replace("tcp", "tls"))


def test_serve_says_what_is_wrong_with_its_certificate():
    one, other = usual_authority().issue(), usual_authority().issue()
    for arguments, words in [
        ([], "--tls-cert"),
        (one[2:], "needs --tls-cert"),
        (one[:2], "--tls-key"),
        (["--tls-cert", one[3]], "cannot read a PEM certificate"),
        (["--tls-cert", "/absent.pem"], "No such file"),
        (one[:2] + other[2:], "is not that of the certificate"),
        (usual_authority().issue(passphrase=b"locked"), "passphrase"),
    ]:
        said = run_renderwire("serve", *NULL, "--listen", *TLS, *arguments)
        assert (said.returncode != 0, said.stdout) == (True, "")
        assert words in said.stderr


def test_the_page_is_served_over_https_by_a_server_with_nothing_but_tls():
    with Server(*NULL, "--web", "127.0.0.1:0", listen=TLS) as server:
        site = Site(server.process)
        assert site.url.startswith("https://127.0.0.1:")
        assert "<title>renderwire" in site.request(f"/?token={site.token}").body
        with Page(site, (64, 48)) as page:
            assert page.until("welcome")["listening"] == [server.address]
            assert page.resting().shape == (48, 64, 3)


READ_ONLY_TMP = """
#include <errno.h>
char *mkdtemp(char *pattern) { errno = EROFS; return 0; }
"""


def test_with_no_place_for_its_viewers_socket_it_says_so_and_leaves_no_recording(tmp_path):
    env = preloading(tmp_path, READ_ONLY_TMP)
    recording = tmp_path / "run.mcap"
    listening = "--listen", *TLS, *usual_authority().issue(), "--web", "127.0.0.1:0"
    said = run_renderwire("serve", *NULL, *listening, "--record", str(recording), env=env)
    assert said.returncode != 0
    assert "Read-only file system" in said.stderr.splitlines()[-1]
    assert not recording.exists()
