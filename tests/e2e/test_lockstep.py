"""Groups, whose members' steps show together."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from harness import Server, wait_until
from scenes import SQUARE, UNLIT, furnish

NEVER, SOON = 3600, 0.05


@pytest.fixture
def member(join):
    """`member(name)` joins the group with a node of id 1, at the origin."""

    def enter(name, members=2, timeout=NEVER, **hello):
        client = join(name=name, **hello)
        client.call("group.join", members=members, timeout=timeout)
        client.send("node.create", id=1, name=name)
        client.commit()
        return client

    return enter


def step(client, number):
    """Moves the client's node to x = number as that step, and returns the commit's msgid."""
    client.send("node.update", id=1, position=[number, 0, 0])
    return client.request("commit", step=number)


def errors_of(client, msgid):
    return [(error["code"], error["message"]) for error in client.response(msgid)["errors"]]


def place(client, name):
    return client.call("node.transform", node=name)["position"][0]


def test_a_step_shows_only_when_all_have_committed_it(member, join):
    arm, cart, watcher = member("arm"), member("cart"), join()
    held = [step(arm, 1), step(arm, 2)]
    assert cart.commit() == 3  # a frame that is no step waits for nobody
    assert place(watcher, "arm") == 0
    assert errors_of(cart, step(cart, 1)) == errors_of(arm, held[0]) == []
    assert (place(watcher, "arm"), place(watcher, "cart")) == (1, 1)


def test_a_step_waits_for_a_member_that_has_yet_to_join(member, join):
    arm = member("arm")
    held = step(arm, 1)
    cart = member("cart")
    assert place(cart, "arm") == 0
    assert errors_of(cart, step(cart, 1)) == errors_of(arm, held) == []


def test_a_member_that_has_streamed_its_steps_and_left_does_not_keep_another_out(member):
    arm = member("arm")
    arm.send("node.update", id=1, position=[1, 0, 0])
    arm.send("commit", step=1)
    arm.socket.close()
    cart = member("cart")
    assert errors_of(cart, step(cart, 1)) == []
    assert place(cart, "arm") == 1


def test_members_may_step_at_different_rates(member, join):
    fast, slow, watcher = member("fast"), member("slow"), join()
    held = step(slow, 10)
    for number in range(1, 10):
        assert errors_of(fast, step(fast, number)) == []
    assert (place(watcher, "fast"), place(watcher, "slow")) == (9, 0)
    assert errors_of(fast, step(fast, 10)) == errors_of(slow, held) == []


def test_no_picture_shows_part_of_a_step(join):
    """Each member's square is as far along X as its step is high, so all end in one column."""
    steps, members = 40, [furnish(join(name=f"sim{row}")) for row in range(3)]
    for row, client in enumerate(members):
        client.call("group.join", members=3, timeout=NEVER)
        client.send("node.create", id=9, mesh=SQUARE, skin=UNLIT, label=row + 1, visible=False)
        client.commit()
    watcher = join()

    def simulate(row, client):
        chance = random.Random(row)
        for number in range(1, steps + 1):
            client.send("node.update", id=9, visible=True, position=[number - 20, row - 1, 0])
            client.send("commit", step=number)
            if chance.random() < 0.5:
                client.render(width=8, height=8)
        client.commit()

    camera, seen = {"position": [0, 0, 60], "far": 100}, set()
    with ThreadPoolExecutor(len(members)) as pool:
        runs, last = [pool.submit(simulate, *each) for each in enumerate(members)], False
        while not last:
            last = all(run.done() for run in runs)
            label = watcher.render(camera=camera, width=256, height=256, planes=["label"]).label
            edges = {np.nonzero(label == row + 1)[1].max(initial=0) for row in range(3)}
            assert len(edges) == 1
            seen |= edges
    for run in runs:
        run.result()
    assert max(seen) > 220


def test_a_member_that_dies_is_timed_out_and_named_once(member):
    arm, cart = member("arm", timeout=SOON), member("cart")
    cart.socket.close()
    wait_until(lambda: not number_of(arm, "cart")[1])
    ((code, message),) = errors_of(arm, step(arm, 7))
    assert code == "limit"
    assert message == (
        'step 7 of the group "default" passed its timeout of 0.05 s, and went on without '
        f'"cart" (client {number_of(arm, "cart")[0]}, gone)'
    )
    assert place(arm, "arm") == 7
    assert errors_of(arm, step(arm, 8)) == []


def number_of(client, name):
    row = [row for row in client.call("overview")["clients"] if row["name"] == name][-1]
    return row["number"], row["connected"]


def test_a_member_that_never_comes_is_timed_out(member):
    arm = member("arm", timeout=SOON)
    assert "without a member that never joined" in errors_of(arm, step(arm, 1))[0][1]


def test_a_member_that_was_only_slow_is_told_and_takes_part_again(member):
    arm, cart = member("arm", timeout=SOON), member("cart")
    told = errors_of(arm, step(arm, 1))
    late = step(cart, 1)
    ((_, message),) = errors_of(cart, late)
    assert '"cart"' in told[0][1]
    assert "step 1 " in message
    assert '"cart"' in errors_of(arm, step(arm, 2))[0][1]


def test_a_member_that_never_advances_its_step_is_timed_out(member):
    arm, cart = member("arm", timeout=0.2), member("cart")
    held = step(arm, 2)

    def cart_is_told():
        for _ in range(20):
            cart.send("commit", step=1)
        cart.commit()
        return cart.errors

    wait_until(cart_is_told)
    assert 'without "cart"' in errors_of(arm, held)[0][1]
    assert errors_of(arm, step(arm, 3)) == []


def test_all_may_repeat_a_step_and_it_still_waits(member, join):
    arm, cart, watcher = member("arm"), member("cart"), join()
    for x in 1, 2:
        arm.send("node.update", id=1, position=[x, 0, 0])
        held = arm.request("commit", step=0)
        assert place(watcher, "arm") == x - 1
        assert errors_of(cart, step(cart, 0)) == errors_of(arm, held) == []


def test_a_lone_member_keeps_its_place_if_another_joins_while_it_is_away(member, join):
    arm = member("arm", resume_within=NEVER)
    arm.leave()
    cart = member("cart")
    resumed = join(resume_key=arm.welcome["resume_key"])
    held = step(resumed, 1)
    assert place(cart, "arm") == 0
    assert errors_of(cart, step(cart, 1)) == errors_of(resumed, held) == []


def test_no_more_groups_are_kept_for_absent_members_than_may_connect():
    with Server("--renderer", "null", "--max-connections", 2) as server:
        with server.connect(resume_within=NEVER) as first:
            first.call("group.join", name="oldest", members=1)
            first.leave()
        for name in "abc":
            with server.connect(resume_within=NEVER) as client:
                client.call("group.join", name=name, members=1)
                client.leave()
            with server.connect(resume_key=client.welcome["resume_key"]) as again:
                again.call("goodbye")
                again.leave()
        with server.connect(resume_key=first.welcome["resume_key"]) as resumed:
            assert resumed.welcome["resumed"]
            assert "in no group" in resumed.refusal("group.leave")["message"]


@pytest.mark.parametrize("command", ["group.leave", "goodbye"])
def test_nobody_waits_for_a_member_that_has_left(member, command):
    arm, cart = member("arm"), member("cart")
    held = step(arm, 1)
    cart.call(command)
    assert errors_of(arm, held) == []


def test_a_member_that_resumes_or_is_run_again_keeps_its_place(member, join):
    arm, cart = member("arm"), member("cart", resume_within=NEVER)
    held = step(arm, 1)
    cart.socket.close()
    resumed = join(resume_key=cart.welcome["resume_key"])
    assert errors_of(resumed, step(resumed, 1)) == errors_of(arm, held) == []

    held = step(arm, 2)
    resumed.leave()
    rerun = member("cart")
    assert place(rerun, "arm") == 1
    assert errors_of(rerun, step(rerun, 2)) == errors_of(arm, held) == []


def test_groups_of_other_names_and_worlds_are_independent(member, join):
    step(member("arm"), 1)
    for other, name in ((join(), "other"), (join(world="elsewhere"), "default")):
        other.call("group.join", name=name, members=1)
        assert other.call("commit", step=5)["errors"] == []


def test_mistakes_are_named(member, join, client):
    arm, _cart, third = member("arm"), member("cart"), join()
    for sender, command, fields, words in [
        (arm, "group.join", {"members": 2}, 'in the group "default" already'),
        (third, "group.join", {"members": 3}, "was formed for 2"),
        (third, "group.join", {"members": 2}, "has its 2 members already"),
        (third, "group.join", {}, "members is required"),
        (third, "group.leave", {}, "in no group"),
        (client, "group.join", {"members": 2}, "private world"),
    ]:
        assert words in sender.refusal(command, **fields)["message"]
    assert "in no group" in third.call("commit", step=1)["errors"][0]["message"]
