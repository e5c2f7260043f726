"""`/healthz` and `/metrics`."""

import re
import socket
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from harness import PATIENCE, ROOT, THOROUGH, Server, wait_until
from mock_library import preloading
from processes import descriptors, is_idle, resident, sleeps_by_thread
from scenes import add_square, furnish
from web_client import Site, serving


def page_of(site):
    answer = site.request("/metrics", Authorization=f"Bearer {site.token}")
    assert answer.headers["content-type"].startswith("text/plain; version=0.0.4")
    return list(text_string_to_metric_families(answer.body))


def scrape(site):
    """Each value by its name less `renderwire_`, followed by the values of its labels."""
    return {
        " ".join([sample.name.removeprefix("renderwire_"), *sample.labels.values()]): sample.value
        for family in page_of(site)
        for sample in family.samples
    }


def scrape_after(site, client):
    """The figures are published at a turn soon after they change, which a last commit marks."""
    commits = client.call("stats", all_worlds=True)["commits"] + 1
    client.commit()
    wait_until(lambda: client.call("overview") and scrape(site)["commits_total"] == commits)
    return scrape(site)


def test_health_needs_no_token_and_metrics_need_it_as_a_bearer():
    with serving() as (server, site), server.connect():
        health = site.request("/healthz", Host="monitored.invalid")
        assert (health.status, health.body) == (200, "ok\n")
        for shown in "", "Bearer ", site.token, f"Basic {site.token}", f"Bearer {site.token}0":
            denial = site.request(f"/metrics?token={site.token}", Authorization=shown)
            assert (denial.status, denial.headers["www-authenticate"]) == (401, "Bearer")
            assert "renderwire_" not in denial.body
        assert site.request("/healthz/more").status == 403


def test_head_gives_the_status_and_headers_of_get_and_no_body():
    with serving() as (server, site), server.connect():
        assert site.request("/metrics", "HEAD").status == 401
        figures = site.request("/metrics", "HEAD", Authorization=f"Bearer {site.token}")
        assert (figures.status, figures.headers["allow"]) == (200, "GET, HEAD")
        # By hand, since an HTTP library would not read a body that was sent.
        with socket.create_connection((site.host, site.port), PATIENCE) as monitor:
            monitor.sendall(b"HEAD /healthz HTTP/1.0\r\n\r\n")
            head, _, body = monitor.makefile("rb").read().partition(b"\r\n\r\n")
        assert (head.split()[1], body) == (b"200", b"")
        assert b"content-length: 3" in head.split(b"\r\n")


def test_the_figures_follow_what_clients_do():
    began = time.time()
    with serving() as (server, site):
        fresh = scrape(site)
        leaver = server.connect(name='sim"\n', world="lab")
        leaver.send("node.create", id=1)
        leaver.send("buffer.create", id=2, kind="vertex", size=1 << 20, dynamic=True)
        leaver.commit()
        leaver.leave()
        with server.connect() as client, server.connect(viewer=True) as viewer:
            add_square(furnish(client), 1)
            add_square(client, 2)
            client.commit()
            client.refusal("nonsense")
            viewer.render(width=2, height=2)
            cpu_ms = [client.render(width=2, height=2).stats["cpu_ms"] for _ in range(130)]
            now = scrape_after(site, client)
            open_files = descriptors(server)
            limits = client.welcome["limits"]
        in_memory = resident(server)

    expected = {
        "healthy": 1,
        "clients connected": 1,
        "clients viewing": 1,
        "clients suspended": 0,
        "clients departed": 1,
        "worlds": 2,
        "nodes": 3,
        "commits_total": 3,
        "pictures_total": 130,
        "picture_cpu_seconds_count": 130,
        "picture_cpu_seconds_bucket +Inf": 130,
        "picture_cpu_seconds_bucket 0.001": sum(each <= 1 for each in cpu_ms),
        "picture_cpu_seconds_sum": pytest.approx(sum(cpu_ms) / 1000),
        "refused_commands_total unknown_command": 1,
        "refused_commands_total limit": 0,
        "memory_bytes": pytest.approx(1 << 20, rel=0.2),
        "memory_limit_bytes": limits["memory"],
        "gpu_memory_limit_bytes": limits["gpu_memory"],
        "process_open_fds": pytest.approx(open_files, abs=2),
        "process_start_time_seconds": pytest.approx(began, abs=600),
        "process_resident_memory_bytes": pytest.approx(in_memory, rel=0.3),
    }
    assert {name: now[name] for name in expected} == expected
    assert [name for name in now.keys() - fresh.keys() if "build_info" not in name] == []


def test_asking_does_not_wake_the_scene():
    with serving() as (server, site):
        wait_until(lambda: is_idle(server))
        before = sleeps_by_thread(server)
        for _ in range(10):
            assert site.request("/healthz").status == 200
            assert scrape(site)["healthy"] == 1
        assert len(sleeps_by_thread(server).items() - before.items()) <= 1  # the web's thread


def test_the_manual_lists_every_figure():
    manual = (ROOT / "docs/operating.md").read_text()
    with serving() as (_, site):
        names = [family.name.removeprefix("renderwire_") for family in page_of(site)]
    assert [name for name in names if not re.search(f"`{name}(_total)?[`{{]", manual)] == []


# While the file $HANG exists, no fence of OpenGL's is reached.
HANGING_DRIVER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int (*real)(void *, int, long);
static int await(void *fence, int flags, long timeout) {
    if (access(getenv("HANG"), F_OK)) return real(fence, flags, timeout);
    usleep(1000);
    return 0x911B; /* GL_TIMEOUT_EXPIRED */
}
void *eglGetProcAddress(const char *name) {
    void *(*next)(const char *) = dlsym(RTLD_NEXT, "eglGetProcAddress");
    if (strcmp(name, "glClientWaitSync")) return next(name);
    real = next(name);
    return await;
}
"""


@pytest.mark.skipif(not THOROUGH, reason="it waits for 10 s")
def test_a_device_that_hangs_makes_it_unhealthy_until_it_goes_on(tmp_path):
    hang = tmp_path / "hang"
    env = preloading(tmp_path, HANGING_DRIVER) | {"HANG": str(hang)}
    with Server("--web", "127.0.0.1:0", env=env) as server, server.connect() as client:
        site = Site(server.process)
        hang.touch()
        asked = client.request("render", width=8, height=8)
        wait_until(lambda: site.request("/healthz").status == 503)
        assert scrape(site)["healthy"] == 0
        hang.unlink()
        client.response(asked)
        assert site.request("/healthz").status == 200
