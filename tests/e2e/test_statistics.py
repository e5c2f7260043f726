"""The figures of a picture, their history, and the advice drawn from them."""

import pytest

from harness import f32, notification
from scenes import SQUARE, add_square, attribute, furnish, look, show

SET, LOD = 5000, 5001


def figures(client, **scope):
    return {figure.pop("name"): figure for figure in client.call("stats", **scope)["figures"]}


def advice(client, **scope):
    return {entry["code"]: entry["message"] for entry in client.call("stats", **scope)["advice"]}


@pytest.fixture
def idle(null_server):
    """A furnished client of a server that draws nothing, for scenes that are only counted."""
    with null_server.connect() as connected:
        yield furnish(connected)


def test_a_picture_counts_what_instancing_saved(scene):
    scene.send("instances.create", id=SET, position=f32([[x, 2, 0] for x in range(-2, 3)]))
    scene.send("mesh.create", id=10, shape="box")
    add_square(scene, 1, instances=SET)
    add_square(scene, 2, mesh=10)
    add_square(scene, 3, 50, mesh=10)
    expected = {"draw_calls": 2, "instanced_calls": 1, "instances": 5, "draw_calls_saved": 4}
    expected |= {"triangles": 22, "objects_drawn": 6, "objects_culled": 1, "objects_occluded": 0}
    expected |= {"objects_thinned": 0, "instances_without_lod": 5}
    stats = show(scene).stats
    assert {name: stats[name] for name in expected} == expected
    assert 0 < stats["scene_ms"] <= stats["cpu_ms"]
    assert stats["gpu_ms"] > 0


def test_bytes_in_are_those_committed_since_the_last_picture(scene):
    show(scene)
    before = scene.call("stats")["bytes_in"]
    fields = {"id": 1, "data": bytes(10_000)}
    scene.send("buffer.create", **fields)
    assert look(scene).stats["bytes_in"] == 0
    sent = show(scene).stats["bytes_in"]
    assert sent == pytest.approx(len(notification("buffer.create", **fields)), abs=32)
    assert scene.call("stats")["bytes_in"] == before + sent
    assert look(scene).stats["bytes_in"] == 0


def test_device_memory_rises_and_falls_with_what_is_held(idle):
    add_square(idle, 1)
    before = show(idle).stats["gpu_bytes"]
    idle.send("buffer.create", id=10, size=3_600_000)
    idle.send("mesh.create", id=11, vertices={"position": attribute(10)}, count=3)
    add_square(idle, 2, mesh=11)
    held = show(idle).stats["gpu_bytes"]
    assert held - before == pytest.approx(3_600_000, 0.05)
    assert idle.call("stats")["gpu_bytes"] == held
    for id in [2, 11, 10]:
        idle.send("destroy", id=id)
    assert show(idle).stats["gpu_bytes"] == pytest.approx(before, abs=10_000)


def test_figures_cover_the_last_hundred_pictures(idle):
    report = idle.call("stats")
    assert (report["renders"], report["figures"], report["advice"]) == (0, [], [])
    idle.send("instances.create", id=SET, count=0)
    add_square(idle, 1, instances=SET)

    def draw(count):
        idle.send("instances.update", id=SET, count=count)
        return show(idle, width=1, height=1).stats

    for count in [500, 100, 300]:
        latest = draw(count)
    assert figures(idle)["objects_drawn"] == {"latest": 300, "mean": 300, "max": 500}
    assert {name: figure["latest"] for name, figure in figures(idle).items()} == latest
    for count in range(100, 0, -1):
        draw(count)
    assert idle.call("stats")["renders"] == 100
    assert figures(idle)["triangles"] == {"latest": 2, "mean": pytest.approx(101), "max": 200}


def test_a_report_covers_the_askers_world_or_the_whole_server(null_server, idle):
    with null_server.connect(world="other") as other, null_server.connect(world="other"):
        add_square(idle, 1)
        idle.send("camera.create", id=2)
        show(idle)
        other.send("node.create", id=1)
        for _ in range(2):
            show(other)
        for client, scope, expected in [
            (idle, False, [1, 1, 2, 1]),
            (other, False, [2, 2, 1, 2]),
            (other, True, [3, 3, 3, 3]),
        ]:
            report = client.call("stats", all_worlds=scope)
            assert [report[name] for name in ["renders", "clients", "nodes", "commits"]] == expected
        assert figures(other)["triangles"]["max"] == 0
        assert figures(other, all_worlds=True)["triangles"]["max"] == 2


@pytest.mark.parametrize(
    ("meshes", "copies", "advised"), [(500, 1, True), (499, 1, False), (500, 2, False)]
)
def test_many_calls_of_one_object_each_are_poor_batching(idle, meshes, copies, advised):
    for mesh in range(1, meshes + 1):
        idle.send("mesh.create", id=mesh, shape="plane")
        for _ in range(copies):
            idle.send("draw", mesh=mesh)
    assert show(idle, culling="none").stats["draw_calls"] == meshes
    assert advice(idle).keys() == ({"poor_batching"} if advised else set())
    assert not advised or "500" in advice(idle)["poor_batching"]


@pytest.mark.parametrize(
    ("count", "lod", "advised"), [(50_000, None, True), (49_999, None, False), (50_000, LOD, False)]
)
def test_many_instances_without_levels_of_detail_are_pointed_out(idle, count, lod, advised):
    idle.send("lod.create", id=LOD, max_distance=100)
    idle.send("instances.create", id=SET, count=count)
    idle.send("draw", mesh=SQUARE, instances=SET, lod=lod)
    assert show(idle, culling="frustum").stats["objects_drawn"] == count
    assert advice(idle).keys() == ({"no_levels_of_detail"} if advised else set())


def test_a_gibibyte_on_the_device_is_high_memory(idle):
    for id, expected in [(10, set()), (20, {"high_memory"})]:
        idle.send("buffer.create", id=id, size=1 << 29)
        idle.send("mesh.create", id=id + 1, vertices={"position": attribute(id)}, count=3)
        add_square(idle, id + 2, mesh=id + 1)
        show(idle, culling="none")
        assert advice(idle).keys() == expected
