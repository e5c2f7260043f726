"""Who sees what, and what stays when a client leaves."""

from harness import wait_until
from scenes import SQUARE, add_square, assert_squares, furnish, look, show


def place(client, label, x=0):
    add_square(furnish(client), 1, x, label=label)
    client.commit()
    return client


def test_clients_of_one_world_are_seen_together(join):
    place(join(), 11, -2)
    place(join(), 22, 2)
    assert_squares(look(join()), {11: (-2, 0), 22: (2, 0)})


def test_worlds_are_independent(join):
    here, there = place(join(), 11), place(join(world="an independent world"), 22)
    here.commit(time=5)
    seen = [(picture.labels, picture.frame, picture.time) for picture in map(look, [here, there])]
    assert seen == [({11}, 2, 5), ({22}, 1, 0)]


def test_the_world_is_default_unless_named(null_server):
    with null_server.connect() as unnamed, null_server.connect(world="default") as named:
        assert [unnamed.commit(), named.commit()] == [1, 2]


def test_a_private_world_is_fresh_and_seen_by_nobody_else(join):
    public = place(join(), 11)
    first, second = place(join(private=True), 22), place(join(private=True), 33)
    assert [look(client).labels for client in [public, first, second]] == [{11}, {22}, {33}]
    assert look(second).frame == 1


def test_objects_stay_when_their_client_leaves(join):
    place(join(), 11).leave()
    assert_squares(look(join()), {11: (0, 0)})


def test_a_transient_clients_objects_leave_with_it(join):
    stays, goes = place(join(), 11, -2), place(join(transient=True), 22, 2)
    goes.send("draw", mesh=SQUARE, label=33)
    assert show(goes).labels == {11, 22, 33}
    goes.socket.close()
    wait_until(lambda: look(stays).labels == {11})


def test_a_first_commit_replaces_what_departed_namesakes_left(join):
    twins = [place(join(name="sim"), 11, -2), place(join(name="sim"), 12, 0)]
    for twin in twins:
        twin.leave()
    again = furnish(join(name="sim"))
    add_square(again, 1, 2, label=13)
    assert look(again).labels == {11, 12}
    assert_squares(show(again), {13: (2, 0)})


def test_running_a_program_again_at_once_never_doubles_the_scene(join):
    for run in range(1, 30):
        client = place(join(name="sim"), run, run % 7 - 3)
        assert look(client).labels == {run}
        client.socket.close()


def test_a_rerun_replaces_a_namesake_that_left_without_waiting(join):
    first = furnish(join(name="sim"))
    add_square(first, 1, -2, label=11)
    for _ in range(500):
        first.send("commit")
    first.socket.close()
    again = place(join(name="sim"), 22, 2)
    wait_until(lambda: look(again).frame == 501)
    assert look(again).labels == {22}


def test_a_namesake_that_never_commits_replaces_nothing(join):
    place(join(name="sim"), 11).leave()
    furnish(join(name="sim")).leave()
    assert look(join()).labels == {11}


def test_live_namesakes_coexist(join):
    place(join(name="sim"), 11, -2)
    assert look(place(join(name="sim"), 22, 2)).labels == {11, 22}


def test_a_namesake_that_leaves_after_the_hello_is_not_replaced(join):
    first, second = place(join(name="sim"), 11, -2), join(name="sim")
    first.leave()
    assert look(place(second, 22, 2)).labels == {11, 22}


def test_other_names_no_name_and_other_worlds_are_not_replaced(join):
    place(join(name="sim"), 11, -3).leave()
    place(join(), 22, -1).leave()
    place(join(name="sim", world="where another sim runs"), 99).leave()
    place(join(name="simulator"), 33, 1)
    assert look(place(join(), 44, 3)).labels == {11, 22, 33, 44}


def test_many_clients_share_a_world(join):
    places = {1 + n: (n % 8 - 3.5, n // 8 - 3.5) for n in range(64)}
    clients = [furnish(join()) for _ in places]
    for client, (label, (x, y)) in zip(clients, places.items(), strict=True):
        add_square(client, 1, x, y, label=label)
    commits = [(client, client.request("commit")) for client in clients]
    frames = [client.response(msgid)["frame"] for client, msgid in commits]
    assert sorted(frames) == list(range(1, 65))
    assert_squares(look(join()), places)
