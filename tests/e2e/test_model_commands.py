"""`renderwire info`, `renderwire convert`, and the views and poses of `renderwire render`."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

from finished_runs import one_line_complaint_of, output_of
from harness import PATIENCE, ROOT, f32, run_renderwire
from model_files import SQUARE, UNLIT, data_uri, gltf_square, obj_mesh, ply_mesh, write
from model_pictures import covered, draw, extent
from model_reports import info


def stretching_square(folder, names=("wider", "taller")):
    """Its two animations take it to three times its width, and to twice its height, in 2 s."""
    nodes = [{"name": "frame", "children": [1]}, {"name": names[0], "mesh": 0}]
    path = gltf_square(folder, UNLIT, nodes=nodes)
    document = json.loads(path.read_text())

    def accessor(kind, values):
        data, index = f32(values), len(document["buffers"])
        uri = data_uri("application/octet-stream", data)
        document["buffers"].append({"byteLength": len(data), "uri": uri})
        document["bufferViews"].append({"buffer": index, "byteLength": len(data)})
        fields = {"bufferView": index, "componentType": 5126, "count": 2, "type": kind}
        document["accessors"].append(fields)
        return index

    times = accessor("SCALAR", [0, 2])
    document["animations"] = [
        {
            "name": name,
            "samplers": [{"input": times, "output": accessor("VEC3", [(1, 1, 1), scale])}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": "scale"}}],
        }
        for node, (name, scale) in enumerate(zip(names, [(3, 1, 1), (1, 2, 1)], strict=True))
    ]
    return write(path, json.dumps(document))


def arm(folder):
    """A bar 4 m along X, on a hinge about Y."""
    return write(
        folder / "arm.urdf",
        """<robot name="arm"><link name="base"/>
        <link name="bar">
          <visual><geometry><box size="4 1 1"/></geometry></visual>
          <collision><geometry><box size="6 1 1"/></geometry></collision></link>
        <joint name="hinge" type="revolute"><parent link="base"/><child link="bar"/>
          <axis xyz="0 1 0"/><limit lower="-1" upper="2" effort="1" velocity="1"/></joint>
        </robot>""",
    )


def front_aspect(model, *options):
    width, height = extent(draw(model, "--view", "front", *options))
    return width / height


# ---- info ----


def test_bounds_leave_out_unused_vertices_and_follow_the_options(tmp_path):
    model = ply_mesh(tmp_path / "a.ply", [*SQUARE, (9, 9, 9)], [(0, 1, 2, 3)])
    found = info(model)
    assert (found["triangles"], found["min"], found["max"]) == (2, [0, 0, 0], [1, 1, 0])
    assert info(model, "--up", "y", "--unit", 0.5)["max"] == pytest.approx([0.5, 0, 0.5])


def test_info_lists_joints_with_their_ranges(tmp_path):
    model = arm(tmp_path)
    hinge = {"name": "hinge", "kind": "revolute", "axis": [0, 1, 0], "min": -1, "max": 2}
    assert info(model)["joints"] == [hinge]
    assert re.search(r"0 +hinge +revolute, -1 to 2 rad", output_of("info", model))
    assert info(model, "--collision")["max"] == pytest.approx([3, 0.5, 0.5])


def test_names_stay_text_in_json_and_on_a_terminal(tmp_path):
    names = ['歩く "a" \\', "red\x1b[31m\nline"]
    model = stretching_square(tmp_path, names)
    found = info(model)
    assert found["clips"][0] == {"name": names[0], "duration": 2}
    assert names[0] in found["nodes"]
    table = output_of("info", model)
    assert names[0] in table
    assert "\x1b" not in table
    assert "\nline" not in table


@pytest.mark.parametrize("command", [["info"], ["info", "--json"], ["convert", "-o", "OUT"]])
def test_a_broken_model_is_named_and_nothing_is_written(tmp_path, command):
    output = write(tmp_path / "kept.prefab", "as it was")
    words = [output if word == "OUT" else word for word in command]
    assert "cut.ply" in one_line_complaint_of(
        *words, write(tmp_path / "cut.ply", "ply\nformat asc")
    )
    assert output.read_text() == "as it was"


def test_a_file_whose_nodes_assimp_loses_is_refused(tmp_path):
    path = write(tmp_path / "groups.raw", "first\n0 0 0 1 0 0 0 1 0\nsecond\n0 0 1 1 0 1 0 1 1\n")
    done = run_renderwire("info", path, env={"ASAN_OPTIONS": "detect_leaks=0"})  # it leaks them
    assert (done.returncode, done.stdout) == (1, "")
    assert "groups.raw: assimp loses some of its nodes" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("info", "name a model"),
        ("info a.obj b.obj", "b.obj"),
        ("info a.obj --unit 0", "above 0"),
        ("info a.obj --unit 1mm", "1mm"),
        ("convert a.x -o a.prefab --ticks-per-second nan", "--ticks-per-second"),
        ("convert a.obj", "-o OUT.prefab"),
        ("convert a.obj -o a.GLB", "only prefabs"),
        ("render a.obj -o a.png --time soon", "seconds"),
        *((f"render a.obj -o a.png --view {view}", "front") for view in ["up", "10", "0,91"]),
        *((f"render a.obj -o a.png --joint {j}", "NAME=VALUE") for j in ["a", "=1", "a=", "a=1m"]),
    ],
)
def test_misuse_names_its_cause(arguments, says):
    assert says in one_line_complaint_of(*arguments.split(), status=2)


# ---- convert ----


def test_convert_never_overwrites_its_model_and_reports_a_full_disk(tmp_path):
    model = gltf_square(tmp_path)
    (tmp_path / "link.prefab").symlink_to(model)
    assert "the model itself" in one_line_complaint_of(
        "convert", model, "-o", tmp_path / "link.prefab", status=2
    )
    assert "No space left" in one_line_complaint_of("convert", model, "-o", "/dev/full")


def test_the_documented_sender_shows_a_converted_model(null_server, tmp_path):
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs/models.md").read_text(), re.DOTALL)[1]
    output_of("convert", gltf_square(tmp_path), "-o", tmp_path / "duck.prefab")
    source = source.replace("7420", null_server.address.rsplit(":", 1)[1])
    subprocess.run([sys.executable, "-c", source], cwd=tmp_path, timeout=PATIENCE, check=True)
    with null_server.connect() as viewer:
        assert viewer.call("node.bounds")["max"] == pytest.approx([1, 0, 1])


# ---- render ----


@pytest.mark.parametrize(
    ("view", "aspect", "bare_corner"),
    [
        ("front", 3 / 2, (0, 1)),
        ("back", 3 / 2, (0, 0)),
        ("right", 1 / 2, (0, 1)),
        ("-90,0", 1 / 2, (0, 0)),
        ("top", 3 / 1, (0, 1)),
        ("bottom", 3 / 1, (1, 1)),
    ],
)
def test_a_view_looks_from_its_side(tmp_path, view, aspect, bare_corner):
    """Each side of the wedge is a right triangle, which leaves one corner of its box bare."""
    corners = [(0, 0, 0), (3, 0, 0), (0, 1, 0), (0, 0, 2)]
    face = {3 / 2: (0, 1, 3), 1 / 2: (0, 2, 3), 3 / 1: (0, 1, 2)}[aspect]
    model = obj_mesh(tmp_path / "a.obj", corners, [face])
    seen = covered(draw(model, "--up", "z", f"--view={view}"))
    box = seen[seen.any(axis=1)][:, seen.any(axis=0)]
    height, width = box.shape
    assert width / height == pytest.approx(aspect, rel=0.05)
    shares = [
        [part.mean() for part in np.array_split(half, 2, 1)] for half in np.array_split(box, 2)
    ]
    assert divmod(np.argmin(shares), 2) == bare_corner


@pytest.mark.parametrize(
    ("options", "aspect"),
    [
        ("--time 1", 2),
        ("--animation wider", 1),
        ("--animation taller --time 1", 1 / 1.5),
        ("--animation 1 --time 2", 1 / 2),
        ("--animation 0 --time 2.5", 1.5),
        ("--animation all --time 2", 3 / 2),
    ],
)
def test_an_animation_is_drawn_at_its_time_and_framed_there(tmp_path, options, aspect):
    found = front_aspect(stretching_square(tmp_path), *options.split())
    assert found == pytest.approx(aspect, rel=0.03)


def test_a_joint_is_set_in_radians_or_degrees(tmp_path):
    model = arm(tmp_path)
    assert front_aspect(model) == pytest.approx(4, rel=0.05)
    assert front_aspect(model, "--joint", "hinge=1.5708") == pytest.approx(1 / 4, rel=0.05)
    assert front_aspect(model, "--joint", "hinge=45deg") == pytest.approx(1, rel=0.05)


@pytest.mark.parametrize(
    ("make", "options", "says"),
    [
        (stretching_square, "--animation run", 'no animation "run"; it has 0 "wider", 1 "taller"'),
        (stretching_square, "--animation 2", 'no animation "2"'),
        (arm, "--time 1", "has no animations"),
        (arm, "--joint knee=1", 'no joint "knee" to set; it has hinge'),
    ],
)
def test_an_unknown_animation_or_joint_lists_those_there_are(tmp_path, make, options, says):
    output = tmp_path / "out.png"
    assert says in one_line_complaint_of("render", make(tmp_path), "-o", output, *options.split())
    assert not output.exists()


@pytest.mark.parametrize(("count", "unit"), [(30_000, 1), (100_000, 0.001)])
def test_a_cloud_looks_solid_and_keeps_its_gaps(tmp_path, count, unit):
    points = np.random.default_rng(5).random((count, 3)) * (1, 0, 1)
    points = points[abs(points[:, 0] - 0.5) > 0.015]
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz") + "end_header\n"
    model = write(tmp_path / "cloud.ply", header.encode() + f32(points))
    seen = covered(draw(model, "--view", "front", "--size", "600x600", "--unit", unit))
    assert seen[50:550, 50:250].mean() > 0.9
    assert not seen[:, 298:302].any()
