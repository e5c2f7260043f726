"""Events, controls and recordings."""

import math

import pytest
from numpy.testing import assert_allclose, assert_array_equal

import renderwire as rw
from stage import ABOVE, RED, look, painted, square


def test_controls_follow_what_a_person_does(join):
    client, viewer = join(), join(viewer=True)
    gravity, reset = client.slider("gravity", 0, 20, value=9.8), client.button("reset")
    shown = client.overview().controls
    assert [(each.name, each.kind, each.value) for each in shown[:1]] == [
        ("gravity", "slider", 9.8)
    ]
    assert (gravity.value, reset.changed()) == (9.8, False)

    viewer.send_event("control", name="gravity", value=1.6, client=shown[0].client)
    viewer.send_event("control", name="reset", client=shown[0].client)
    assert [client.next_event(60).name for _ in range(2)] == ["gravity", "reset"]
    assert (gravity.value, reset.changed(), reset.changed()) == (1.6, True, False)
    assert list(client.events()) == []

    gravity.value = 3
    reset.remove()
    assert [each.value for each in client.overview().controls] == [3]


@pytest.mark.parametrize(("wanted", "taken"), [(7, 2), (-7, 1), (1.3, 1.25), (1.125, 1.25)])
def test_a_slider_holds_what_the_server_does(client, wanted, taken):
    slider = client.slider("speed", 1, 2, step=0.25, value=wanted)
    assert slider.value == client.overview().controls[0].value == taken


def test_a_light_that_is_found_can_be_changed(client):
    client.light(name="sun")
    client.commit()
    found = client.find("sun")
    assert found.light and isinstance(found.node, rw.Light)


def test_a_replaced_control_leaves_its_successor_alone(join):
    client = join()
    with client.slider("speed") as first:
        client.slider("speed", 0, 10, value=7)
    with pytest.raises(rw.BadArgumentError, match="replaced"):
        first.value = 1
    assert [(each.value, each.max) for each in client.overview().controls] == [(7, 10)]


@pytest.mark.parametrize("levels", [0, 3, 4])
def test_the_subject_leaves_out_a_ground_near_the_top(client, levels):
    parent = None
    for _ in range(levels):
        client.node(client.shape("box", size=2), parent=client.node(parent=parent))
        parent = client.node(parent=parent)
    client.node(client.shape("plane", size=100), parent=parent)
    client.node(client.shape("box", size=1), position=(0, 0, 3))
    client.commit()
    across = 50 if levels == 4 else 1 if levels else 0.5
    assert_allclose(client.bounds(subject=True).max, [across, across, 3.5], atol=1e-5)


def test_a_click_names_the_node(join):
    client, viewer = join(), join(viewer=True)
    node = square(client, name="plate")
    client.subscribe("click")
    client.commit(wait=True)
    hit = viewer.raycast((0.5, 0, 5), (0, 0, -1))
    assert (hit.distance, hit.node) == (5, None)
    assert viewer.details(hit.key).name == "plate"
    viewer.send_event("click", node_key=hit.key, position=hit.position, normal=hit.normal)
    event = next(client.events(60))
    assert (event.node, event.path, event.position.tolist()) == (node, "plate", [0.5, 0, 0])


@pytest.fixture
def slide(server, tmp_path):
    """A recording of a square that is at x = 1, 2, 3 in frames 1, 2, 3, each with a picture."""
    path = tmp_path / "slide.mcap"
    with rw.connect(server.address, private=True, record_to=path) as client:
        node = square(client, color=(1, 0, 0))
        for x in (1, 2, 3):
            node.update(position=(x, 0, 0))
            client.commit(time=x / 10)
            client.render(ABOVE, width=8, height=8)
        assert client.sync_recording().frames == 3
    return path


def test_a_player_seeks_and_steps(client, slide):
    assert rw.recording_info(slide).frames == 3
    with client.player(slide) as player:
        again = [player.render().rgb for entry in player if entry.kind == "render"]
        assert_array_equal(again, [painted((x, 0, RED)) for x in (1, 2, 3)])
        player.seek(1)
        assert_array_equal(client.render(ABOVE, width=8, height=8).rgb, painted((1, 0, RED)))
        player.seek_time(0.25)
        assert player.frame == 2
        successor = client.player(slide)
    successor.seek(3)
    assert_array_equal(client.render(ABOVE, width=8, height=8).rgb, painted((3, 0, RED)))
    with pytest.raises(rw.BadArgumentError, match="closed"):
        player.step()


def test_a_replay_leaves_its_last_frame(client, slide):
    client.replay(slide, speed=math.inf, last=2)
    assert_array_equal(look(client).rgb, painted((2, 0, RED)))


def test_a_client_with_no_server_writes_a_file(client, tmp_path):
    with rw.connect(f"file://{tmp_path}/alone.mcap") as writer:
        square(writer, color=(1, 0, 0), position=(0, 3, 0))
        writer.commit()
    client.replay(tmp_path / "alone.mcap", speed=math.inf)
    assert_array_equal(look(client).rgb, painted((0, 3, RED)))
