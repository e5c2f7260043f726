"""From viewers back to simulations, and the overview that viewers show."""

import pytest

from events import heard
from harness import Server, f32, notification, wait_until
from recordings import entries_of
from scenes import SQUARE, add_square, furnish


def controls(client):
    return client.call("overview")["controls"]


def test_a_click_reaches_each_subscriber_of_the_world_with_the_node_as_it_knows_it(join):
    owner, other, deaf = furnish(join()), join(), join()
    elsewhere, viewer = join(world="elsewhere"), join(viewer=True)
    owner.send("instances.create", id=9, position=f32([[0, 0, 0], [2, 0, 0]]))
    add_square(owner, 5, name="tiles", instances=9, label=70)
    owner.commit()
    for client in [owner, other, elsewhere]:
        client.call("subscribe", events=["click"])

    key = viewer.call("node.find", path="tiles")["key"]
    click = {"kind": "click", "node_key": key, "instance": 1, "position": [2, 0, 0], "button": 2}
    viewer.call("event", **click)
    viewer.call("event", kind="click")
    viewer.call("event", kind="key", name="a", value=1)
    told, miss = click | {"id": 5, "label": 70, "path": "tiles"}, {"kind": "click", "button": 0}
    assert heard(owner) == [told | {"own": True}, miss]
    assert heard(other) == [told | {"own": False}, miss]
    assert heard(deaf) == heard(elsewhere) == []


def test_keys_come_in_order_until_the_subscription_is_replaced(join):
    simulation, viewer = join(), join(viewer=True)
    simulation.call("subscribe", events=["key"])
    keys = [{"kind": "key", "name": name, "value": down} for name in "é " for down in [1, 0]]
    for key in keys:
        viewer.call("event", **key)
    assert heard(simulation) == keys
    simulation.call("subscribe")
    viewer.call("event", **keys[0])
    assert heard(simulation) == []


@pytest.mark.parametrize(
    ("fields", "asked", "told", "kept"),
    [
        ({"min": -5, "max": 5}, 1.25, 1.25, 1.25),
        ({"min": -5, "max": 5}, 9, 5, 5),
        ({"min": 1, "max": 9, "step": 2}, 3.9, 3, 3),
        ({"step": 0.1}, 0.3, 0.3, 0.3),
        ({"kind": "toggle"}, 7, 1, 1),
        ({"kind": "button"}, 0, 1, 0),
    ],
)
def test_a_control_tells_its_client_a_value_that_suits_it(join, fields, asked, told, kept):
    simulation, bystander, viewer = join(), join(), join(viewer=True)
    simulation.call("control.declare", name="knob", **fields)
    (listed,) = controls(viewer)
    assert listed["value"] == fields.get("min", 0)
    event = {"kind": "control", "client": listed["client"], "name": "knob"}
    viewer.call("event", **event, value=asked)
    assert heard(simulation) == [event | {"value": told}]
    assert heard(bystander) == []
    assert controls(viewer)[0]["value"] == kept


def test_controls_keep_their_order_and_go_with_their_client(join):
    simulation, viewer = furnish(join()), join(viewer=True)
    simulation.commit()
    for name in "abc":
        simulation.call("control.declare", name=name, value=0.5)
    simulation.call("control.declare", name="a", max=0.25)
    simulation.call("control.remove", name="b")
    listed = controls(viewer)
    assert [(each["name"], each["value"]) for each in listed] == [("a", 0.25), ("c", 0.5)]
    simulation.leave()
    assert controls(viewer) == []
    error = viewer.refusal("event", kind="control", client=listed[0]["client"], name="a")
    assert 'no control "a"' in error["message"]


@pytest.mark.parametrize(
    ("command", "fields", "words"),
    [
        ("control.declare", {"name": ""}, "name is empty"),
        ("control.declare", {"name": "x" * 257}, "limit of 256"),
        ("control.declare", {"name": "a", "min": 2, "max": 2}, "min is 2"),
        ("control.remove", {"name": "a"}, "not one of this client's"),
        ("event", {"kind": "change"}, "only the server sends"),
        ("event", {"kind": "key"}, "name is required"),
        ("event", {"kind": "click", "own": True}, "own"),
    ],
)
def test_bad_controls_and_events_are_refused_with_the_cause(client, command, fields, words):
    assert words in client.refusal(command, **fields)["message"]
    assert controls(client) == []


def test_one_change_is_told_between_pictures_and_none_for_an_idle_commit(join):
    simulation, viewer = furnish(join(transient=True)), join(viewer=True)
    viewer.call("subscribe", events=["change"])

    def changes():
        count = len(heard(viewer))
        viewer.render(width=1, height=1)
        return count

    for id in [1, 2]:
        add_square(simulation, id)
        simulation.commit()
    assert changes() == 1
    simulation.commit(time=0)
    assert changes() == 0
    simulation.commit(time=1)
    assert changes() == 1
    simulation.send("draw", mesh=SQUARE)
    for expected in [1, 1, 0]:
        simulation.commit()
        assert changes() == expected
    simulation.leave()
    assert changes() == 1


def test_a_change_is_told_when_the_wind_drops_because_its_client_left(join):
    weather, viewer = join(transient=True), join(viewer=True)
    weather.send("wind.update", strength=1)
    weather.commit()
    viewer.call("subscribe", events=["change"])
    weather.leave()
    assert heard(viewer) == [{"kind": "change"}]


def test_a_subscriber_that_does_not_read_stalls_nobody_and_learns_what_it_missed(tmp_path):
    listen = [f"unix://{tmp_path}/socket"]
    with (
        Server("--renderer", "null", listen=listen, exe=None) as server,
        server.connect() as simulation,
        server.connect(viewer=True) as viewer,
    ):
        simulation.call("subscribe", events=["key"])
        sent = 20_000
        viewer.socket.sendall(notification("event", kind="key", name="k" * 200) * sent)
        viewer.call("stats")
        events = heard(simulation)
        viewer.call("event", kind="key", name="last")
        (last,) = heard(simulation)
        assert 4096 <= len(events) < sent
        assert len(events) + sum(event.get("missed", 0) for event in [*events, last]) == sent


def test_a_viewers_pictures_are_neither_recorded_nor_counted(tmp_path):
    path = tmp_path / "run.mcap"
    with (
        Server("--renderer", "null", "--record", path) as server,
        server.connect(viewer=True) as viewer,
        server.connect() as simulation,
    ):
        simulation.commit()
        for client in [viewer, simulation, viewer]:
            client.render()
        assert simulation.call("stats")["renders"] == 1
    assert len(entries_of(path, "render")) == 1


def test_the_overview_lists_worlds_clients_and_errors_but_keeps_private_ones_private(null_server):
    with (
        null_server.connect(name="left", world="b") as left,
        null_server.connect(name="shy", private=True) as shy,
        null_server.connect(viewer=True) as viewer,
    ):
        left.send("node.create", id=1)
        left.send("destroy", id=77)
        left.call("commit", time=2.5)
        left.refusal("render", width=0)
        shy.refusal("node.bounds", node="secret")
        left.leave()
        wait_until(lambda: not viewer.call("overview")["clients"][0]["connected"])
        overview = viewer.call("overview")
        own = shy.call("overview")["refusals"]

    worlds = [{"name": "b", "nodes": 1, "frame": 1}, {"name": "default", "nodes": 0, "frame": 0}]
    assert overview["worlds"] == worlds
    fields = ["name", "world", "viewer", "nodes", "commits", "errors", "time"]
    assert [[each.get(field) for field in fields] for each in overview["clients"]] == [
        ["left", "b", False, 1, 1, 2, 2.5],
        ["shy", None, False, 0, 0, 1, 0],
        ["", "default", True, 0, 0, 0, 0],
    ]
    errors = [(each["name"], each["error"]["command"]) for each in overview["refusals"]]
    assert errors == [("left", "destroy"), ("left", "render")]
    assert "secret" in own[-1]["error"]["message"]


def test_the_overview_keeps_the_latest_hundred_errors(null_server):
    with null_server.connect() as client:
        for id in range(1, 131):
            client.refusal("node.bounds", node=id)
        refusals = client.call("overview")["refusals"]
    assert [(each["number"], each["error"]["id"]) for each in refusals] == [
        (id, id) for id in range(31, 131)
    ]
