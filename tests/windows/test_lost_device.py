"""A device that is lost in mid-stream is reset and refilled, and no client can tell."""

import select

import pytest

import pageant
from harness import WITH_NORMAL, Refused, Server, wait_until
from scenes import add_square, assert_same, furnish, show

FRAMES = 24


@pytest.fixture(scope="module")
def undisturbed(d3d9):
    return pageant.watch(d3d9, FRAMES)


def resets(server):
    """So far. The log may lag behind the pictures."""
    return server.complaints().count("has been reset")


@pytest.mark.parametrize("period", [1, 3])
def test_pictures_are_those_of_an_undisturbed_server(undisturbed, switched, period, report):
    with Server(env=switched(f"lose_every={period}")) as server:
        pictures = pageant.watch(server, FRAMES)
        # One reset may serve all three pictures that are on the device.
        wait_until(lambda: resets(server) >= FRAMES // 3)
        report(f"lost at every {period} of {FRAMES} pictures: {resets(server)} resets")
    for frame, (picture, expected) in enumerate(zip(pictures, undisturbed, strict=True), 1):
        assert (picture.frame, picture.time) == (frame, expected.time)
        assert_same(picture, expected)


def test_commits_and_queries_are_answered_while_the_device_stays_lost(switched):
    """It stays lost for an hour, so the server must also be able to end in that state."""
    with (
        Server(env=switched("lose_every=1", "lost_ms=3600000")) as server,
        server.connect() as watcher,
        server.connect() as bystander,
    ):
        watcher.request("render")
        watcher.send("node.create", id=1, name="asked")
        watcher.send("commit")
        wait_until(lambda: bystander.call("node.find", path="asked"))

        add_square(furnish(bystander), 1)
        for depth in range(20):
            bystander.send("node.update", id=1, position=[0, 0, -depth])
            bystander.commit()
            hit = bystander.call("raycast", origin=[0, 0, 1], direction=[0, 0, -1])
            assert hit["distance"] == pytest.approx(depth + 1)
        assert select.select([watcher.socket], [], [], 0.2)[0] == [], "the picture is still owed"
        assert resets(server) == 0


def test_a_reset_that_the_driver_refuses_fails_one_picture_and_is_tried_again(switched):
    with Server(env=switched("lose_every=2", "refused_resets=1")) as server:
        with server.connect() as client:
            add_square(furnish(client), 1)
            before = show(client, planes=WITH_NORMAL)
            with pytest.raises(Refused, match="could not be reset"):
                show(client)
            assert_same(show(client, planes=WITH_NORMAL), before)
        assert before.labels == {1}
        assert wait_until(lambda: resets(server)) == 1


def test_a_client_may_leave_while_its_pictures_wait_for_the_device(undisturbed, switched):
    with Server(env=switched("lose_every=1")) as server:
        with server.connect(private=True) as leaver:
            leaver.response(pageant.stream(leaver, 6)[0])
        assert_same(pageant.watch(server, 3)[-1], undisturbed[2])
