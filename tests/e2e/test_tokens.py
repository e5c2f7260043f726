"""Who is let in, and what a view-only client may do."""

import os
import stat
import tempfile

import pytest

from certificates import usual_authority
from harness import NULL, Client, Server, notification, run_renderwire, trusting, wait_until
from own_network import OUTER, beside, isolating
from web_client import Page, Site

TOKEN, VIEW = "full-0123456789abcdef", "view-0123456789abcdef"
BOTH = {"RENDERWIRE_TOKEN": TOKEN, "RENDERWIRE_VIEW_TOKEN": VIEW}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    listen = ["tcp://127.0.0.1:0", f"unix://{tmp_path_factory.mktemp('socket')}/s"]
    with Server(*NULL, "--web", "127.0.0.1:0", listen=listen, env=BOTH) as server:
        server.site = Site(server.process)
        server.view_site = Site(server.process, "view only on ")
        yield server


def secret_file(folder, data, mode=0o600):
    path = folder / "token"
    path.write_bytes(data)
    path.chmod(mode)
    return path


def complaint(*arguments, **options):
    result = run_renderwire("serve", *NULL, *arguments, **options)
    assert (result.returncode != 0, result.stdout) == (True, "")
    return result.stderr


@pytest.mark.parametrize("wrong", ["", TOKEN[:-1], TOKEN + "0", TOKEN.upper(), TOKEN * 2])
def test_on_loopback_too_only_the_whole_token_is_accepted(guarded, wrong):
    with Client(guarded.address) as client:
        assert client.refusal("hello", token=wrong)["code"] == "denied"
        assert client.refusal("overview")["code"] == "denied"
        assert client.call("hello", token=TOKEN)["view_only"] is False


def test_the_third_wrong_token_ends_the_connection(guarded):
    with Client(guarded.address) as client:
        tries = [notification("hello", token=token) for token in ["a", "b", "c", TOKEN]]
        client.socket.sendall(b"".join(tries) + notification("commit"))
        assert [each[2][0]["code"] for each in iter(client.receive, None)] == ["denied"] * 3


@pytest.mark.parametrize(("token", "view_only"), [("", False), ("other", False), (VIEW, True)])
def test_the_owner_of_a_unix_socket_needs_no_token(guarded, token, view_only):
    with Client(guarded.addresses[1]) as client:
        assert client.call("hello", token=token)["view_only"] is view_only


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")
def test_another_user_is_denied_a_unix_socket_whatever_its_mode():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(*NULL, listen=[f"unix://{folder}/s"]) as server,
    ):
        assert stat.S_IMODE(os.stat(f"{folder}/s").st_mode) == 0o600
        os.chmod(folder, 0o755)
        os.chmod(f"{folder}/s", 0o666)
        os.seteuid(65534)
        try:
            client = Client(server.address)
        finally:
            os.seteuid(0)
        with client:
            error = client.refusal("hello")
            assert (error["code"], client.receive()) == ("denied", None)
            assert "another user" in error["message"]


@pytest.mark.parametrize(
    "saved",
    [f"{TOKEN}\n".encode(), f"{TOKEN}\r\n".encode("utf-8-sig"), f"{TOKEN}\r\n".encode("utf-16")],
)
def test_a_token_file_works_as_people_save_it(tmp_path, saved):
    path = secret_file(tmp_path, saved)
    with Server(*NULL, "--token-file", path) as server, server.connect(token=TOKEN):
        said = run_renderwire("stats", server.address, env={"RENDERWIRE_TOKEN_FILE": str(path)})
        assert said.returncode == 0, said.stderr
        assert "$RENDERWIRE_TOKEN" in run_renderwire("stats", server.address).stderr
        assert "every user" not in server.complaints()


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (b" \n", "is empty"),
        (b"hunter2\n", "too short"),
        (b"hunter2hunter2hunter2\nmore\n", "one line"),
        (b"hunter2" * 1000, "too long"),
    ],
    ids=["empty", "short", "lines", "long"],
)
def test_a_bad_token_file_is_named_but_not_quoted(tmp_path, saved, words):
    said = complaint("--token-file", secret_file(tmp_path, saved))
    assert words in said
    assert str(tmp_path) in said
    assert "hunter2" not in said


def test_other_mistakes_with_tokens_are_explained(tmp_path):
    assert "No such file" in complaint("--token-file", tmp_path / "absent")
    assert "must differ" in complaint(env=BOTH | {"RENDERWIRE_VIEW_TOKEN": TOKEN})
    for arguments in ["--token", TOKEN], [f"--view-token={TOKEN}"]:
        said = complaint(*arguments)
        assert "token-file" in said
        assert TOKEN not in said
    with Server(*NULL, "--token-file", secret_file(tmp_path, TOKEN.encode(), 0o644)) as server:
        wait_until(lambda: "chmod 600" in server.complaints())


def test_no_token_is_logged_recorded_or_reported(tmp_path):
    wrong = "wrong-0123456789abcdef"
    arguments = "--record", tmp_path / "run.mcap", "--log-level", "debug", "--web", "127.0.0.1:0"
    with Server(*NULL, *arguments, env=BOTH) as server, Client(server.address) as client:
        site = Site(server.process)
        heard = [site.url, client.refusal("hello", token=wrong)]
        heard += [client.refusal("hello", token=TOKEN.encode()), client.call("hello", token=TOKEN)]
        heard.append(client.refusal("hello", token=TOKEN))
        client.send("node.create", id=1, name="witness")
        client.commit()
        with server.connect(token=VIEW) as watcher, Page(site) as page:
            heard += [watcher.refusal("commit"), watcher.call("overview"), page.next("overview")]
        wait_until(lambda: "command denied" in server.complaints())
        heard.append(server.complaints())
    assert "connection denied" in heard[-1]
    assert "127.0.0.1:" in heard[-1]
    assert site.token not in heard[-1]
    heard += [run_renderwire("dump", tmp_path / "run.mcap").stdout]
    assert "witness" in heard[-1]
    assert "0123456789abcdef" not in repr([heard, (tmp_path / "run.mcap").read_bytes()])


def test_denials_cannot_flood_the_log():
    with Server(*NULL, env=BOTH) as server:
        for _ in range(300):
            with Client(server.address) as client:
                client.refusal("hello", token="guess")
        with server.connect(token=TOKEN, name="last"):
            wait_until(lambda: "last" in server.complaints())
        assert 1 <= server.complaints().count("connection denied") < 150


# ---- View-only ----


def test_a_view_only_client_is_denied_all_but_looking(guarded):
    with guarded.connect(token=TOKEN, world="show") as owner:
        owner.send("node.create", id=1, name="actor")
        frame = owner.commit()
        with guarded.connect(token=VIEW, world="show", resume_within=60) as watcher:
            assert watcher.welcome["view_only"] is True
            assert not watcher.welcome.get("resume_key")
            commands = watcher.call("describe")["commands"]
            harmless = {"hello", "goodbye", "subscribe"}
            changing = [c["name"] for c in commands if c["kind"] != "query"]
            assert {"commit", "event", "clear", "record.start", "draw"} < set(changing)
            for name in set(changing) - harmless:
                assert watcher.refusal(name)["code"] == "denied", name
                watcher.send(name)
            watcher.send("no.such.command")
            assert watcher.call("node.find", path="actor")
            assert [e["code"] for e in watcher.errors] == ["denied"] * (len(changing) - 2)
            assert watcher.render(width=4, height=4).frame == frame

            watcher.call("subscribe", events=["change"])
            owner.send("node.create", id=2)
            owner.commit()
            assert watcher.receive()[:2] == [2, "event"]


def test_view_only_clients_leave_no_worlds_behind(guarded):
    for number in range(20):
        guarded.connect(token=VIEW, world=f"litter-{number}", name="litterer").leave()
    with guarded.connect(token=TOKEN) as owner:
        assert "litter" not in repr(owner.call("overview"))


def test_a_view_only_page_watches_and_reaches_no_simulation(guarded):
    site, view_site = guarded.site, guarded.view_site
    index = view_site.request(f"/?token={view_site.token}").body
    assert view_site.token in index
    assert site.token not in index
    assert view_site.request(f"/{view_site.token}/main.js").status == 200
    with guarded.connect(token=TOKEN) as simulation:
        simulation.call("subscribe", events=["click", "key"])
        simulation.call("control.declare", name="gravity", min=0, max=20, value=9)
        with Page(view_site, (32, 24), path=f"/{view_site.token}/socket?token=x") as page:
            assert page.until("welcome")["view_only"] is True
            assert page.until("picture")["width"] > 0
            (control,) = page.until("overview", lambda it: it["controls"])["controls"]
            page.send("click", x=0.5, y=0.5, button=0)
            page.send("key", name="x", down=True)
            assert "view-only" in page.next("notice")["text"]
            page.send("control", client=control["client"], name="gravity", value=1)
            assert "view-only" in page.next("notice")["text"]
        with Page(site, (32, 24)) as page:
            assert page.until("welcome")["view_only"] is False
            page.send("key", name="first", down=True)
            assert simulation.receive()[2][0]["name"] == "first"


def test_with_only_a_view_token_tcp_can_only_look_and_the_page_keeps_its_rights():
    with Server(*NULL, "--web", "127.0.0.1:0", env={"RENDERWIRE_VIEW_TOKEN": VIEW}) as server:
        with Client(server.address) as client:
            assert client.refusal("hello")["code"] == "denied"
        with Page(Site(server.process)) as page:
            assert page.until("welcome")["view_only"] is False


# ---- Off loopback, and so only in a network of the test's own ----


@pytest.mark.parametrize("host", ["0.0.0.0", "0", "[::]", OUTER, f"[::ffff:{OUTER}]"])
def test_no_address_off_loopback_is_opened_without_a_token(host):
    said = complaint("--listen", f"tcp://{host}:0", through=isolating())
    assert "needs a token" in said
    assert "openssl rand" in said


def test_any_loopback_address_needs_none_and_tls_is_no_excuse():
    Server(*NULL, listen=["tcp://127.8.9.1:0", "tcp://localhost:0"], through=isolating()).stop()
    certificate = usual_authority().issue()
    assert "needs a token" in complaint(
        "--listen", "tls://0.0.0.0:0", *certificate, through=isolating()
    )


def test_off_loopback_a_chosen_page_token_must_not_be_short():
    short = {"RENDERWIRE_WEB_TOKEN": "abc"}
    arguments = "serve", *NULL, "--listen", "tcp://127.0.0.1:0", "--web", "0.0.0.0:0"
    assert "16 letters" in run_renderwire(*arguments, env=short, through=isolating()).stderr


def test_with_a_token_a_client_gets_in_from_off_loopback():
    certificate = usual_authority().issue([OUTER])
    listen = ["tcp://0.0.0.0:0", "tls://0.0.0.0:0"]
    with Server(*NULL, *certificate, listen=listen, env=BOTH, through=isolating()) as server:
        for address in (each.replace("0.0.0.0", OUTER) for each in server.addresses):
            for token, status in (VIEW, 0), ("wrong", 1):
                env = trusting() | {"RENDERWIRE_TOKEN": token}
                said = run_renderwire("stats", address, env=env, through=beside(server))
                assert said.returncode == status, said.stderr
        wait_until(lambda: f'peer="{OUTER}:' in server.complaints())
        assert "unencrypted" in server.complaints()
