"""Frames, order and time."""

from harness import ALL_PLANES, Picture, f32, notification, u32
from scenes import (
    ABOVE,
    SQUARE,
    UNLIT,
    add_square,
    assert_squares,
    brief,
    furnish,
    look,
    show,
)


def test_edits_stay_hidden_until_commit(scene):
    add_square(scene, 1)
    assert_squares(look(scene), {})
    assert_squares(show(scene), {1: (0, 0)})

    scene.send("node.update", id=1, position=[2, 0, 0])
    add_square(scene, 2, -2)
    assert_squares(look(scene), {1: (0, 0)})
    assert_squares(show(scene), {1: (2, 0), 2: (-2, 0)})


def test_one_clients_commit_does_not_apply_anothers_frame(join):
    slow, quick = furnish(join()), furnish(join())
    slow.call("node.create", id=1, mesh=SQUARE)
    add_square(quick, 2, 2)
    assert show(quick).labels == {2}
    slow.commit()
    assert look(quick).labels == {1, 2}


def test_no_picture_shows_part_of_a_frame(join):
    writer, watcher = furnish(join()), join()
    add_square(writer, 1, y=1)
    add_square(writer, 2, y=-1)
    writer.commit()
    padding = notification("node.update", id=1, visible=True) * 200
    for step in range(40):
        x = step % 7 - 3
        writer.send("node.update", id=1, position=[x, 1, 0])
        writer.socket.sendall(padding)
        writer.send("node.update", id=2, position=[x, -1, 0])
        writer.socket.sendall(padding + notification("commit"))
        picture = look(watcher)
        shown = 0 if picture.frame == 1 else (picture.frame - 2) % 7 - 3
        assert_squares(picture, {1: (shown, 1), 2: (shown, -1)})


def test_commands_within_a_frame_apply_in_order(scene):
    add_square(scene, 1)
    scene.send("node.update", id=1, position=[1, 1, 0])
    scene.send("node.poses", ids=u32([1]), position=f32([2, 2, 0]))
    add_square(scene, 2)
    scene.send("destroy", id=2)
    add_square(scene, 2, -2, -2)
    assert_squares(show(scene), {1: (2, 2), 2: (-2, -2)})


def test_a_render_sees_exactly_the_commits_sent_before_it(scene):
    add_square(scene, 1)
    requests = []
    for step in range(60):
        scene.send("node.update", id=1, position=[step % 7 - 3, step % 5 - 2, 0])
        scene.send("commit", time=step / 8)
        requests.append(scene.request("render", **ABOVE.request, planes=ALL_PLANES))
    for step, msgid in enumerate(requests):
        picture = Picture(scene.response(msgid))
        assert (picture.frame, picture.time) == (step + 1, step / 8)
        assert_squares(picture, {1: (step % 7 - 3, step % 5 - 2)})


def test_replies_come_in_the_order_of_the_requests(scene):
    calls = [("render", {}), ("commit", {}), ("describe", {}), ("nonsense", {})]
    calls += [("render", {"width": 0}), ("render", {"camera": 5}), ("draw", {"mesh": SQUARE})]
    sent = [scene.request(command, **fields) for command, fields in calls * 3]
    assert [scene.receive()[1] for _ in sent] == sent


def test_a_scene_request_is_answered_at_once_and_applied_at_the_commit(scene):
    assert scene.call("node.create", id=1, mesh=SQUARE, skin=UNLIT) is None
    assert scene.call("node.update", id=2) is None
    assert look(scene).labels == set()
    assert brief(scene.commit_errors()) == [("unknown_id", "node.update", 2)]
    assert look(scene).labels == {1}


def test_a_scene_request_that_does_not_decode_is_reported_once(scene):
    error = scene.refusal("node.create", id=1, position="here")
    assert brief([error]) == [("bad_argument", "node.create", 1)]
    assert scene.commit_errors() == []
    assert scene.errors == []


def test_a_refused_commit_leaves_the_frame_pending(scene):
    add_square(scene, 1)
    assert scene.refusal("commit", time=float("nan"))["code"] == "bad_argument"
    assert look(scene).labels == set()
    picture = show(scene)
    assert (picture.frame, picture.labels) == (1, {1})


def test_frames_count_the_worlds_commits_from_one(join):
    first, second = join(), join()
    assert look(first).frame == 0
    assert [first.commit(), second.commit(), first.commit()] == [1, 2, 3]
    assert look(second).frame == 3


def test_the_clock_starts_at_zero_is_kept_and_may_go_back(client):
    assert show(client).time == 0
    for time in [12.5, 0.1, -3, 1e9 + 0.001]:
        client.commit(time=time)
        assert look(client).time == time
        assert show(client).time == time


def test_a_picture_has_the_time_of_the_worlds_latest_commit(join):
    early, late = join(), join()
    early.commit(time=1)
    late.commit(time=50)
    assert look(early).time == 50
    early.commit()
    assert look(late).time == 1


def test_draw_shows_until_the_next_commit(scene):
    scene.send("draw", mesh=SQUARE, skin=UNLIT, label=5, position=[1, 2, 0])
    scene.send("draw", mesh=SQUARE, skin=UNLIT, label=6, position=[-1, 2, 0])
    assert_squares(look(scene), {})
    assert_squares(show(scene), {5: (1, 2), 6: (-1, 2)})
    assert_squares(look(scene), {5: (1, 2), 6: (-1, 2)})
    scene.send("draw", mesh=SQUARE, skin=UNLIT, label=7)
    assert_squares(show(scene), {7: (0, 0)})
    assert_squares(show(scene), {})


def test_draw_outlasts_other_clients_commits(join):
    drawer, other = furnish(join()), join()
    drawer.send("draw", mesh=SQUARE, label=5)
    drawer.commit()
    assert show(other).labels == {5}


def test_draw_takes_a_parent_and_instances(scene):
    scene.send("node.create", id=1, position=[0, 2, 0], label=9)
    scene.send("instances.create", id=2, position=f32([[-1, 0, 0], [1, 0, 0]]), label=u32([0, 4]))
    scene.send("draw", parent=1, mesh=SQUARE, instances=2)
    assert_squares(show(scene), {9: (-1, 2), 4: (1, 2)})


def test_draw_keeps_a_mesh_that_is_destroyed_in_its_frame(scene):
    scene.send("draw", mesh=SQUARE, label=5)
    scene.send("destroy", id=SQUARE)
    assert_squares(show(scene), {5: (0, 0)})
    assert_squares(show(scene), {})
