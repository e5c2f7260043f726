"""Holds the package to the server's command table."""

import inspect
import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import renderwire as rw
from stage import ABOVE, FACES, SQUARE

ROOT = Path(__file__).resolve().parents[2]
GENERATOR = runpy.run_path(ROOT / "scripts/python_types.py")

# The library sends these itself, for `connect`, `commit`, `close` and players.
LIBRARYS_OWN = ("hello", "commit", "goodbye", "source.", "restore.")

ARM = """<robot name="arm"><link name="base"/>
<link name="tip"><visual><geometry><box size="1 1 1"/></geometry></visual></link>
<joint name="slide" type="prismatic"><parent link="base"/><child link="tip"/><axis xyz="0 0 1"/>
<limit lower="0" upper="5"/></joint></robot>"""


def test_the_generated_modules_are_current():
    for path, text in GENERATOR["MODULES"].items():
        assert path.read_text() == text, "run scripts/python_types.py"


def use_resources(client):
    vertices = client.buffer(SQUARE[:3].astype("f4"))
    vertices.append(SQUARE[3].astype(float))
    vertices.write(np.float32([-2]))
    indices = {"buffer": client.buffer(FACES, kind="index"), "format": "u32"}
    mesh = client.mesh_from_buffers(
        {"position": {"buffer": vertices, "format": "f32x3"}}, indices=indices
    )
    mesh.update(count=3)
    texture = client.texture(width=2, height=2)
    texture.update(bytes(16))
    shader = client.shader(surface="void surface(inout Surface s) {}")
    client.skin(texture, shader=shader).update(shader=None)
    client.text("before").update(text="after")
    client.colorbar({"palette": "turbo"}).destroy()
    client.light("point").update(intensity=2)
    client.set_wind(strength=1)
    places = client.instances(count=5)
    places.update(first=4, position=[[0, 0, -3]])
    places.remove(range(2))
    places.remove(np.array([True, False, False]))
    node = client.node(mesh, instances=places, lod=client.lod(max_distance=100), name="plates")
    client.commit()
    assert (node.details().triangles, node.details().instances, node.details().up) == (1, 2, None)
    assert_allclose([node.bounds().min, node.bounds().max], [[-2, -1, -3], [1, 1, 0]], atol=1e-3)
    return node


def use_queries(client, node):
    camera = client.camera(**ABOVE, name="eye")
    camera.update(near=1)
    client.commit()
    assert (client.find("eye").node, client.find("nothing")) == (camera, None)
    assert client.tree().names[-2:] == ["plates", "eye"]
    assert client.raycast((0.5, -0.5, 2), (0, 0, -1)).node == node
    assert client.pick(4, 4, camera=camera, width=8, height=8).node == node
    hits = client.raycast_batch([[0, 0, -1], [0, 0, 1]], origin=(0.5, -0.5, 2))
    assert hits.distance.tolist() == [2, np.inf]
    assert client.query_box((-5, -5, -4), (5, 5, -2)).instance.tolist() == [1]
    assert client.query_frustum(camera).ids.tolist() == [node.id] * 2
    client.draw(client.shape("box"))
    client.commit()
    assert camera.render(width=8, height=8).stats.triangles == 14
    assert client.stats().renders == 1


def use_motion(client, folder):
    (folder / "arm.urdf").write_text(ARM)
    arm = client.load(folder / "arm.urdf")
    tip = arm.part("tip")
    arm.set_joints([2])
    client.node_set([arm]).set_poses([[1, 0, 0]])
    keys = {"node": arm, "property": "scale", "times": [0, 1], "values": [[1, 1, 1], [3, 3, 3]]}
    arm.play(client.clip([keys]))
    arm.update_playback(speed=0.5)
    client.commit(0)
    client.commit(1)
    assert [(joint.name, joint.max) for joint in arm.contents().joints] == [("slide", 5)]
    assert_allclose(tip.transform().position, [1, 0, 4])
    arm.stop()
    arm.update(position=None)
    client.commit()
    assert_allclose(tip.transform().position, [0, 0, 2])
    arm.set_joints({"slide": 3})
    client.commit()
    assert_allclose(tip.transform().position, [0, 0, 3])
    with pytest.raises(rw.BadArgumentError, match="one of: slide"):
        arm.set_joints({"elbow": 3})

    with pytest.raises(rw.BadArgumentError, match="a path, if options"):
        client.prefab(b"\xc1", up="y")
    with pytest.raises(rw.Error, match=r"prefab\.create"):
        client.prefab(b"\xc1")
        client.commit(wait=True)


def use_the_connection(client):
    client.join_group(1)
    client.leave_group()
    client.subscribe("key")
    client.toggle("pause").remove()
    client.send_event("key", name="a", value=1)
    assert client.start_recording("tour").name == "tour.mcap"
    client.commit()
    assert client.sync_recording().frames == client.stop_recording().frames == 1
    assert client.clear_departed(name="nobody").clients == 0
    assert client.overview().frame == client.commit(wait=True) - 1


@pytest.fixture(scope="module")
def tour(server, tmp_path_factory):
    """Uses every method. Gives the table, and for each command the methods that sent it."""
    senders = {}
    with rw.connect(server.address, world="tour") as client:
        send = client._send

        def spy(command, fields):
            frame = inspect.currentframe().f_back
            while frame.f_code.co_name.startswith("_"):
                frame = frame.f_back
            senders.setdefault(command, set()).add(frame.f_code.co_qualname)
            return send(command, fields)

        client._send = spy
        use_queries(client, use_resources(client))
        use_motion(client, tmp_path_factory.mktemp("tour"))
        use_the_connection(client)
        table = client.describe()["commands"]
    return [row for row in table if not row["name"].startswith(LIBRARYS_OWN)], senders


def test_every_command_has_a_method_that_works(tour):
    table, senders = tour
    assert set(senders) == {row["name"] for row in table}


# Fields that are no keyword of a method that the tour saw, and what stands for them.
SET_OTHERWISE = {
    "buffer.update": {"discard"},  # Buffer.replace
    "instances.remove": {"first", "count"},  # a range
    "node.poses": {"ids", "position_f64"},
    "node.bind": {"node"},
    "joints.update": {"ids", "node", "value"},
    "prefab.create": {"data"},
    "texture.create": {"data"},
    "texture.update": {"data"},
    "render": {"views"},  # render_views
    "subscribe": {"events"},
    "control.declare": {"kind", "min", "max", "step"},  # slider
    "control.remove": {"name"},
}


def keywords_of(qualified_name):
    owner, name = qualified_name.split(".")
    return set(inspect.signature(getattr(getattr(rw, owner, rw.Client), name)).parameters)


def test_every_field_is_a_keyword(tour):
    table, senders = tour
    for row in table:
        offered = set().union(*map(keywords_of, senders[row["name"]]))
        offered |= {"id", *GENERATOR["QUANTISED"], *SET_OTHERWISE.get(row["name"], ())}
        assert {field["name"] for field in row["fields"]} <= offered, row["name"]


def test_any_command_can_be_sent_by_name(client):
    node = client.call("node.create", name="raw", position=(1, 2, 3))
    client.call("restore.world", frame=41)
    assert client.commit(wait=True) == 41
    assert client.call("node.find", path="raw").id == node
    with pytest.raises(rw.UnknownCommandError):
        client.call("node.explode")


def test_help_shows_the_keywords():
    assert "rotation_xyzw: A quaternion" in rw.Client.node.__doc__
    assert [name for name in rw.__all__ if not getattr(rw, name).__doc__] == []
