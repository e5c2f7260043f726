"""The congestion control of each end of a connection, on a system whose default paces."""

import os
import subprocess

import pytest

from harness import BIN, Server
from own_network import OUTER, beside, isolating

SETTING = "/proc/sys/net/ipv4/tcp_congestion_control"
TOKEN = {"RENDERWIRE_TOKEN": "full-0123456789abcdef"}


def where_bbr_is_the_default():
    command = [*isolating(), "sh", "-c", f'echo bbr > {SETTING} && exec "$@"', "sh"]
    if subprocess.run([*command, "true"], check=False).returncode:
        pytest.skip("this system does not let a user choose BBR")
    return command


@pytest.mark.parametrize(("host", "expected"), [("127.0.0.1", "reno"), (OUTER, "bbr")])
def test_the_systems_choice_stands_except_on_loopback(host, expected):
    with (
        Server(listen=[f"tcp://{host}:0"], env=TOKEN, through=where_bbr_is_the_default()) as server,
        subprocess.Popen(
            [*beside(server), BIN / "round-trip", server.address, "plain"],
            env=os.environ | TOKEN,
            stdout=subprocess.PIPE,
            text=True,
        ) as program,
    ):
        listing = [*beside(server), "ss", "--tcp", "--info", "--numeric", "state", "established"]
        try:
            assert program.stdout.readline() == "the same\n"
            words = subprocess.check_output(listing, text=True).split()
        finally:
            server.kill()
    assert [word for word in words if word in {"reno", "bbr"}] == [expected, expected]
