"""Errors, threads, signals, processes and transports."""

import errno
import gc
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import renderwire as rw
from stage import RED, look, painted, square

RECORDING = Path(__file__).parents[1] / "recordings/format-1.mcap"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def interrupt_soon():
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()


@pytest.fixture
def own():
    """A client with a server of its own, which draws nothing."""
    with rw.spawn(renderer="null") as client:
        yield client


# ---- Errors ----


def test_every_code_has_a_class(client):
    codes = {kind.code for kind in rw.Error.__subclasses__() if kind.__name__ in rw.__all__}
    own_codes = {"connection", "timeout", "memory", "queue_full", "scene_lost"}
    assert codes == {*client.describe()["errors"], *own_codes}


def test_a_refusal_has_the_servers_words_and_the_rest_of_the_frame_applies(client):
    gone = client.node()
    gone.destroy()
    gone.update(visible=False)
    client.skin(power=-1)
    square(client, color=(1, 0, 0))
    with pytest.raises(rw.UnknownIdError) as raised:
        client.commit(wait=True)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.command, error.id) == ("node.update", gone.id)
    assert str(gone.id) in error.message
    assert ["power" in other.message for other in error.others] == [True]
    assert_array_equal(look(client).rgb, painted((0, 0, RED)))


@pytest.mark.parametrize("then", [rw.Client.render, rw.Client.tree, rw.Client.close])
def test_a_refusal_is_raised_later_if_the_commit_did_not_wait(own, frozen, then):
    own.skin(power=-1)
    with frozen(own.server):
        own.commit()
    with pytest.raises(rw.BadArgumentError, match="power"):
        then(own)


def test_on_error_takes_the_place_of_raising(join):
    heard = []
    client = join(on_error=heard.append)
    client.skin(power=-1)
    assert client.commit(wait=True) == 1
    assert [error.command for error in heard] == ["skin.create"]


def test_what_the_library_refuses_is_raised_once():
    with rw.spawn(renderer="null", args=["--max-message-bytes", "1M"]) as client:
        with pytest.raises(rw.LimitError):
            client.buffer(bytes(2 << 20))
        assert client.commit(wait=True) == 1


def test_another_clients_object_is_refused(client, join):
    with pytest.raises(rw.BadArgumentError, match="another client"):
        client.node(join().shape("box"))


def test_a_newcomers_mistakes_come_with_advice(client):
    node = client.node(name="hand", parent=client.node(name="arm"))
    with pytest.raises(AttributeError, match=r"call update\(position="):
        node.position = 1, 1, 1
    with pytest.raises(TypeError, match="did you mean 'fov_y_degrees'"):
        client.camera(fov=60)
    client.commit()
    with pytest.raises(rw.UnknownIdError, match=r"there is arm/hand$"):
        client.transform("hand")
    with pytest.raises(rw.UnknownIdError) as raised:
        client.camera().render()
    assert "commit()" in raised.value.__notes__[0]


def test_a_closed_client_says_so(client):
    node = client.node()
    client.commit()
    client.close()
    for use in (node.destroy, client.commit, client.render, client.next_event, lambda: client.link):
        with pytest.raises(rw.ConnectionFailedError, match="closed"):
            use()


def test_an_object_may_be_destroyed_within_its_block(client):
    with client.node() as node:
        node.destroy()
    assert client.commit(wait=True) == 1
    assert len(client.tree().ids) == 0


@pytest.mark.parametrize(
    "option", [{"timeout": None}, {"name": 5}, {"on_error": "ignore"}, {"args": "--allow-shaders"}]
)
def test_a_wrong_option_is_named(option):
    with pytest.raises(rw.BadArgumentError, match=f"^{next(iter(option))} is "):
        rw.spawn(renderer="null", **option)


def test_a_servers_arguments_may_be_numbers():
    with rw.spawn(renderer="null", args=["--max-message-bytes", 1 << 20]) as client:
        assert client.info.limits.message_bytes == 1 << 20


@pytest.mark.parametrize(
    "method", ["load", "prefab", "texture", "player", "replay", "recording_info"]
)
def test_only_an_absent_file_is_not_found(client, tmp_path, method):
    read = rw.recording_info if method == "recording_info" else getattr(client, method)
    with pytest.raises(FileNotFoundError, match="absent: No such file") as raised:
        read(tmp_path / "absent")
    assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, f"{tmp_path}/absent")
    error = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(error, rw.BadArgumentError)
    assert str(error) == str(raised.value)

    (tmp_path / "plain").touch()
    for unreadable in (tmp_path, tmp_path / "plain/beneath"):
        with pytest.raises(rw.BadArgumentError) as raised:
            read(unreadable)
        assert not isinstance(raised.value, FileNotFoundError)


def test_an_absent_server_is_a_connection_error(tmp_path):
    with pytest.raises(ConnectionError, match="cannot connect"):
        rw.connect(f"unix://{tmp_path}/absent")


def test_a_silent_server_is_a_timeout(own, frozen):
    own.timeout = 0.05
    with frozen(own.server), pytest.raises(TimeoutError, match=r"0\.05 s"):
        own.tree()


# ---- Threads and signals ----


def test_other_threads_run_during_a_wait(own, frozen):
    with frozen(own.server):
        threading.Timer(0.1, os.kill, (own.server.pid, signal.SIGCONT)).start()
        assert own.commit(wait=True) == 1


def test_threads_take_turns_with_one_client(own):
    def work(number):
        node = own.node()
        for x in range(50):
            node.update(position=(x, number, 0))
            own.commit()
            own.submit(width=8, height=8)
            assert node.transform().position.tolist() == [x, number, 0]
            assert own.render(width=number + 1, height=8).width == number + 1

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert own.overview().frame == 200


def test_closing_ends_another_threads_wait_for_events(own):
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(own.next_event, 60)
        wait_until(waiting.running)
        own.close()
        with pytest.raises(rw.ConnectionFailedError, match="closed"):
            waiting.result()


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("wait", [rw.Client.render, rw.Client.tree, rw.Client.next_event])
def test_ctrl_c_ends_a_wait_and_the_client_carries_on(own, frozen, wait, live):
    with rw.connect(own.server.address, live=live) as client:
        client.commit(wait=True)
        with frozen(own.server), pytest.raises(KeyboardInterrupt):
            interrupt_soon()
            wait(client)
        assert client.render(width=3, height=2).width == 3


def test_ctrl_c_ends_connecting(own, frozen):
    with frozen(own.server), pytest.raises(KeyboardInterrupt):
        interrupt_soon()
        rw.connect(own.server.address)


def test_ctrl_c_ends_a_blocked_send_and_with_it_the_connection(own, frozen):
    with rw.connect(own.server.address, shared_memory=False) as client:
        with frozen(own.server), pytest.raises(KeyboardInterrupt):
            interrupt_soon()
            client.buffer(np.zeros(16 << 20, "u1"))
        with pytest.raises(rw.ConnectionFailedError, match="interrupted"):
            client.commit()


def test_ctrl_c_leaves_a_block_although_the_server_is_stalled(own, frozen):
    client = rw.connect(own.server.address, timeout=math.inf)
    with frozen(own.server), pytest.raises(KeyboardInterrupt), client:
        interrupt_soon()
        client.commit(wait=True)
    assert client.closed


def test_a_signals_handler_cannot_enter_a_call(own, frozen):
    before = signal.signal(signal.SIGINT, lambda *_: own.close())
    try:
        with frozen(own.server), pytest.raises(RuntimeError, match="in a call"):
            interrupt_soon()
            own.tree()
    finally:
        signal.signal(signal.SIGINT, before)
    assert not own.closed
    assert own.commit(wait=True) == 1


# ---- Processes ----


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


ENDINGS = {
    "plain": "pass",
    "killed": "os.kill(os.getpid(), 9)",
    # The child stays for as long as the server does.
    "killed, with a child": (
        "if os.fork(): os.kill(os.getpid(), 9)\n"
        "while os.path.exists(client.server.address[7:]): time.sleep(0.01)\n"
    ),
    "a daemon thread in a call": (
        "def replay():\n"
        f"    try: client.replay({str(RECORDING)!r}, loop=True)\n"
        "    except renderwire.ConnectionFailedError: pass\n"
        "threading.Thread(target=replay, daemon=True).start()\n"
        "with renderwire.connect(client.server.address) as other:\n"
        "    while not any(world.frame for world in other.overview().worlds): time.sleep(0.01)\n"
    ),
}


@pytest.mark.parametrize("ending", ENDINGS.values(), ids=ENDINGS)
def test_a_spawned_server_ends_with_its_script_which_names_the_client(tmp_path, ending):
    script = tmp_path / "pendulum.py"
    script.write_text(
        "import os, threading, time, renderwire\n"
        "client = renderwire.spawn(renderer='null')\n"
        "name = client.overview().clients[0].name\n"
        "print(client.server.pid, client.server.address, name, flush=True)\n" + ending
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    pid, address, name = ran.stdout.split()
    assert (name, ran.stderr) == ("pendulum", "")
    wait_until(lambda: has_ended(pid))
    assert not Path(address.removeprefix("unix://")).parent.exists()


def test_a_dropped_client_takes_its_server_along():
    client = rw.spawn(renderer="null")
    pid = client.server.pid
    assert Path(client.server.address.removeprefix("unix://")).parent.stat().st_mode & 0o77 == 0
    del client
    gc.collect()
    assert has_ended(pid)


def test_a_forked_child_leaves_the_parents_client_alone():
    script = (
        "import os, sys, renderwire as rw\n"
        "client = rw.spawn(renderer='null')\n"
        "if not os.fork():\n"
        "    try: client.commit()\n"
        "    except rw.ConnectionFailedError as error: print(error)\n"
        "    sys.exit()\n"
        "os.wait()\n"
        "print(client.commit(wait=True))\n"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60)
    assert printed.endswith("forked; connect again\n1\n")


def test_a_server_that_cannot_start_says_why():
    with pytest.raises(rw.ConnectionFailedError, match="crayon"):
        rw.spawn(renderer="crayon")


def test_spawn_replaces_a_recording_only_if_told_to(tmp_path):
    (path := tmp_path / "run.mcap").write_text("precious")
    with pytest.raises(rw.ConnectionFailedError, match="exists already"):
        rw.spawn(renderer="null", record=path)
    rw.spawn(renderer="null", record=path, overwrite=True).close()
    assert path.read_bytes().startswith(b"\x89MCAP")


def test_spawn_serves_the_page():
    direct = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    with rw.spawn(renderer="null", web=True) as client, direct.open(client.viewer_url) as page:
        assert b"<canvas" in page.read()


def test_the_package_runs_the_command():
    command = [sys.executable, "-m", "renderwire", "--version"]
    assert rw.__version__ in subprocess.check_output(command, text=True, timeout=60)


# ---- Transports ----


def test_tcp_with_compression_draws_the_same(server):
    with rw.connect(server.addresses[1], private=True, compress=True) as client:
        square(client, color=(1, 0, 0))
        assert_array_equal(look(client).rgb, painted((0, 0, RED)))
        assert (client.info.compressed, client.info.shared_memory) == (True, False)


def test_tls_checks_the_certificate():
    pytest.importorskip("cryptography")
    from certificates import Authority

    authority, stranger = Authority(), Authority()
    more = ["--listen", "tls://127.0.0.1:0", *authority.issue()]
    with rw.Server(renderer="null", args=more) as server:
        with rw.connect(server.addresses[1], ca_file=Path(authority.file)) as client:
            assert client.commit(wait=True) == 1
        with pytest.raises(rw.DeniedError):
            rw.connect(server.addresses[1], ca_file=stranger.file)


def test_a_live_client_starts_first_merges_frames_and_hears_of_a_restart(tmp_path):
    address = f"unix://{tmp_path}/s"
    with rw.connect(address, live=True) as client:
        nodes = client.node_set([client.node()])
        for x in range(20):
            nodes.set_poses([[x, 0, 0]])
            client.commit()
        assert not client.link.connected
        assert client.link.merged_frames > 0
        with rw.Server(renderer="null", args=["--listen", address]):
            assert nodes[0].transform().position[0] == 19
        with rw.Server(renderer="null", args=["--listen", address]):
            wait_until(lambda: client.link.scene_lost)
            with pytest.raises(rw.SceneLostError):
                client.commit()
            assert client.commit(wait=True) == 1
            client.close()


def test_a_group_shows_its_steps_together(join):
    first, second, onlooker = join(), join(), join()
    for member in (first, second):
        member.join_group(2)
        member.node()
    first.commit(step=1)
    assert len(onlooker.tree().ids) == 0
    second.commit(step=1, wait=True)
    assert len(onlooker.tree().ids) == 2
