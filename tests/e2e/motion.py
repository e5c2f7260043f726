"""Props for the tests of skeletons, morphs, clips and prefabs, and their sums done in numpy."""

import numpy as np

from harness import WITH_NORMAL, f32, notification, u32
from reference import Pinhole, box_around, units
from scenes import assert_alike, assert_bounds, attribute, show

SLANTED = Pinhole([3, -7, 6], [0, 0, 0.5], [0, 0, 1], 40)


def sheet(columns=8, rows=2):
    """The triangles of a 4 x 1.5 m sheet that faces up, as rows of corners."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]])
    cells = np.array([[x, y] for x in range(columns) for y in range(rows)])
    places = (cells[:, None] + corners).reshape(-1, 2) / [columns, rows]
    return np.c_[(places - 0.5) * [4, 1.5], np.zeros(len(places))]


def skinned(matrices, bones, weights, position, normal=None, tangent=None):
    """The attributes, each vertex having gone through the weighted mean of its bones' matrices."""
    shares = np.asarray(weights, float) / np.sum(weights, axis=1, keepdims=True)
    means = np.einsum("vb,vbij->vij", shares, np.asarray(matrices)[np.asarray(bones, int)])
    axes = means[:, :3, :3]
    result = {"position": np.einsum("vij,vj->vi", axes, position) + means[:, :3, 3]}
    if normal is not None:
        result["normal"] = units(np.einsum("vji,vj->vi", np.linalg.inv(axes), normal))
    if tangent is not None:
        along = units(np.einsum("vij,vj->vi", axes, tangent[:, :3]))
        result["tangent"] = np.c_[along, tangent[:, 3] * np.sign(np.linalg.det(axes))]
    return result


def skeleton(bones, inverse_bind=None):
    if inverse_bind is None:
        return {"bones": u32(bones)}
    return {"bones": u32(bones), "inverse_bind": f32([each[:3].T for each in inverse_bind])}


def column_major(matrix):
    return np.ravel(matrix, "F").tolist()


def add_posable_mesh(client, id, attributes, formats=None, lead=0, **fields):
    """A mesh whose attributes each start `lead` bytes into a buffer, whose ids follow its own."""
    vertices = {}
    for buffer, (name, values) in enumerate(attributes.items(), id + 1):
        usual = "u16x4" if name == "bones" else f"f32x{np.shape(values)[-1]}"
        format = (formats or {}).get(name, usual)
        dtype = {"u8": "u1", "u16": "<u2", "f32": "<f4"}[format.split("x")[0]]
        data = bytes(lead) + np.asarray(values, dtype).tobytes()
        client.send("buffer.create", id=buffer, kind="vertex", data=data)
        vertices[name] = attribute(buffer, format, offset=lead)
    if "morph_position" in attributes:
        fields["morphs"] = np.shape(attributes["morph_position"])[1]
    client.send("mesh.create", id=id, vertices=vertices, **fields)


def channel(node, property, times, values, **fields):
    return {"node": node, "property": property, "times": f32(times), "values": f32(values)} | fields


def place_of(client, node):
    """Its 4x4 matrix in the world."""
    return np.reshape(client.call("node.transform", node=node)["matrix"], (4, 4)).T


def assert_place(client, node, matrix):
    np.testing.assert_allclose(place_of(client, node), matrix, atol=2e-5)


def assert_position(client, node, position):
    np.testing.assert_allclose(place_of(client, node)[:3, 3], position, atol=2e-5)


def assert_twins(client, twin, view=SLANTED, outliers=4, **request):
    """Both clients commit, and see the same in every plane. Returns the first one's picture."""
    request = {"planes": WITH_NORMAL} | request
    picture, wanted = (show(each, view, **request) for each in (client, twin))
    assert_alike(picture, wanted, outliers)
    assert (picture.label != wanted.label).sum() <= outliers
    assert (abs(picture.normal - wanted.normal).max(axis=-1) > 0.01).sum() <= outliers
    return picture


def assert_bounds_fit(client, node, points):
    assert_bounds(client, *box_around(points), node=node)


def assert_refused(client, code, words, command, /, **fields):
    """The command is the only one of its frame to be refused, with `words` in the message."""
    client.send(command, **fields)
    (error,) = client.commit_errors()
    assert (error["code"], error["command"]) == (code, command), error
    assert words in error["message"]


class Script:
    """Stands in for a client, and keeps what it is sent as a prefab's data."""

    def __init__(self):
        self.data = bytearray()

    def send(self, command, /, **fields):
        self.data += notification(command, **fields)
