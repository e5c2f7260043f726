"""Robots: their kinematics against numpy, their labels, their looks and their files."""

from xml.etree import ElementTree

import numpy as np
import pytest

from harness import f64
from model_files import (
    BLUE,
    GREEN,
    RED,
    UPRIGHT,
    collada_mesh,
    gltf_square,
    obj_mesh,
    quadrant_png,
    stl_mesh,
    write,
)
from model_pictures import covered, draw, hue_mask, quadrants
from model_reports import creations, fault_of, info_as_written, shape
from motion import assert_place
from placed_models import COPY, PREFAB, from_above, place
from reference import transform
from urdf_files import BOX, joint, link, mesh, visual

X, Y, Z = np.eye(3)
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 2, 3)], [(0, 1, 2)]


def robot(folder, *parts):
    """Each part has a line, from line 2."""
    return write(folder / "robot.urdf", "\n".join(['<robot name="r">', *parts, "</robot>"]))


def turn(axis, radians):
    return transform(axis=axis, degrees=np.degrees(radians))


def pose(xyz, rpy):
    return transform(xyz) @ turn(Z, rpy[2]) @ turn(Y, rpy[1]) @ turn(X, rpy[0])


def forward_kinematics(path, values):
    """The world matrix of each link that is a joint's child."""
    joints = {each.get("name"): each for each in ElementTree.parse(path).findall("joint")}
    above = {each.find("child").get("link"): each for each in joints.values()}

    def numbers(element, tag, name, otherwise):
        found = element.find(tag)
        return np.array((otherwise if found is None else found.get(name, otherwise)).split(), float)

    def value(element):
        if (mimic := element.find("mimic")) is None:
            return values.get(element.get("name"), 0)
        leader = value(joints[mimic.get("joint")])
        return leader * float(mimic.get("multiplier", 1)) + float(mimic.get("offset", 0))

    def world(name):
        if (element := above.get(name)) is None:
            return np.eye(4)
        origin = pose(*(numbers(element, "origin", part, "0 0 0") for part in ("xyz", "rpy")))
        placed = world(element.find("parent").get("link")) @ origin
        if element.get("type") == "fixed":
            return placed
        axis, amount = numbers(element, "axis", "xyz", "1 0 0"), value(element)
        slide = transform(amount * axis / np.linalg.norm(axis))
        return placed @ (slide if element.get("type") == "prismatic" else turn(axis, amount))

    return {name: world(name) for name in above}


def move(client, values):
    client.send("joints.update", node=COPY, value=f64(values))
    client.commit()


def assert_kinematics(client, path, output, names):
    place(client, path, output)
    assert [each["name"] for each in client.call("prefab.describe", id=PREFAB)["joints"]] == names
    links = {name: id for id, name in enumerate(forward_kinematics(path, {}), 10)}
    for name, id in links.items():
        client.send("node.bind", id=id, node=COPY, name=name)
    for values in [np.zeros(len(names)), *np.random.default_rng(5).uniform(-2, 2, (3, len(names)))]:
        move(client, values)
        for name, matrix in forward_kinematics(path, dict(zip(names, values, strict=True))).items():
            assert_place(client, links[name], matrix)


# ---- Motion ----


def test_the_kuka_arms_links_lie_where_numpy_puts_them(client, corpus, tmp_path):
    names = [f"lbr_iiwa_joint_{number}" for number in range(1, 8)]
    assert_kinematics(client, corpus / "robot/kuka_iiwa/model.urdf", tmp_path / "a.prefab", names)


def test_a_gripper_with_a_chain_of_mimics_lies_where_numpy_puts_it(client, tmp_path):
    origin = '<origin xyz="0.1 -0.2 0.3" rpy="0.4 -0.9 2"/>'
    path = robot(
        tmp_path,
        joint("right", "tip", "revolute", '<mimic joint="to_right" multiplier="3" offset="-1"/>'),
        joint("palm", "right", "prismatic", '<mimic joint="to_left" multiplier="-1" offset=".2"/>'),
        joint("palm", "left", "prismatic", f'{origin}<axis xyz="0 3 4"/><limit upper="0.1"/>'),
        joint("arm", "palm", "fixed", f'{origin}<axis xyz="0 0 0"/>'),
        joint("base", "arm", "continuous", f'{origin}<axis xyz="0 0 -1"/>'),
        '<transmission><joint name="to_arm"/></transmission>',
        *(link(name, visual()) for name in ["tip", "left", "right", "base", "palm", "arm"]),
    )
    assert_kinematics(client, path, tmp_path / "a.prefab", ["to_left", "to_arm"])


@pytest.mark.parametrize(
    ("type", "names", "motion"),
    [
        ("planar", "x y theta", lambda x, y, theta: pose([x, y, 0], [0, 0, theta])),
        ("floating", "x y z roll pitch yaw", lambda *values: pose(values[:3], values[3:])),
    ],
)
def test_a_joint_has_a_value_for_each_way_that_it_moves(client, tmp_path, type, names, motion):
    extra = '<origin xyz="1 2 3" rpy="0.5 0 0"/><axis xyz="0 0 1"/>'
    path = robot(tmp_path, link("world"), link("b", visual()), joint("world", "b", type, extra))
    assert [each["name"] for each in info_as_written(path)["joints"]] == [
        f"to_b/{n}" for n in names.split()
    ]
    place(client, path, tmp_path / "a.prefab")
    move(client, values := [0.3, -0.7, 1.1, 0.2, 0.9, -2][: len(names.split())])
    assert_place(client, "world/b", pose([1, 2, 3], [0.5, 0, 0]) @ motion(*values))


def test_all_a_links_visuals_have_its_label_in_the_files_order(client, tmp_path):
    stl_mesh(tmp_path / "a.stl", [(-1, -0.5, 0), (1, -0.5, 0), (0, 0.5, 0)], [(0, 1, 2)])
    above = '<origin xyz="0 2 0"/>'
    path = robot(
        tmp_path,
        link("hand", visual(), visual(mesh("a.stl"), above)),
        link("frame"),
        link("base", visual(), visual(mesh("a.stl"), above)),
        joint("base", "frame"),
        joint("frame", "hand", "prismatic"),
    )
    place(client, path, tmp_path / "a.prefab", label=50)
    move(client, [2])
    picture = from_above(client, [1, 1], 4)
    assert picture.label[10::20, 10::20].tolist() == [[52, 50], [52, 50]]
    assert picture.labels == {50, 52}


# ---- Looks ----


@pytest.mark.parametrize(
    ("geometry", "corner", "area"),
    [
        ('<box size="1 2 3"/>', [0.5, 1.5, 1], 3),
        ('<cylinder radius="1" length="3"/>', [1, 1.5, 1], 6),
        ('<sphere radius="1.5"/>', [1.5, 1.5, 1.5], np.pi * 1.5**2),
        ('<capsule radius="0.5" length="2"/>', [0.5, 1.5, 0.5], 2 + np.pi / 4),
    ],
)
def test_a_primitive_has_its_size_and_faces_outwards(client, tmp_path, geometry, corner, area):
    path = robot(tmp_path, link("a", visual(geometry, f'<origin rpy="{np.pi / 2} 0 0"/>')))
    assert shape(path)[3:] == ([-each for each in corner], corner)
    place(client, path, tmp_path / "a.prefab", label=1)
    picture = from_above(client, [0, 0], 4, 80)
    assert (picture.label == 1).mean() * 16 == pytest.approx(area, rel=0.02)
    assert picture.depth[40, 40] == pytest.approx(100 - corner[2], abs=0.01)


@pytest.mark.parametrize(
    ("make", "corner"),
    [
        (lambda at: stl_mesh(at / "a.STL", *TRIANGLE), [2, 6, 12]),
        (lambda at: obj_mesh(at / "a.obj", *TRIANGLE), [2, 6, 12]),
        (lambda at: collada_mesh(at / "a.dae", *TRIANGLE), [2, 6, 12]),
        (gltf_square, [2, 0, 4]),
    ],
)
def test_meshes_are_scaled_and_have_z_up_except_for_gltf(tmp_path, make, corner):
    path = robot(tmp_path, link("a", visual(mesh(make(tmp_path).name, "2 3 4"))))
    assert shape(path)[3:] == ([0, 0, 0], corner)


def test_a_file_that_several_links_use_is_sent_once(tmp_path):
    stl_mesh(tmp_path / "a.stl", *TRIANGLE)
    links = link("a", visual(mesh("a.stl"))), link("b", visual(mesh("./A.stl", "1 -1 1")))
    path = robot(tmp_path, *links, joint("a", "b"))
    assert shape(path) == (2, 0, 0, [0, -2, 0], [1, 2, 3])
    assert len(creations(path, "mesh")) == 1


@pytest.mark.parametrize(
    ("geometry", "material", "hue"),
    [
        (BOX, '<material name="red"/>', RED),
        (BOX, '<material name="red"><color rgba="0 0 1 1"/></material>', BLUE),
        (mesh("plain.stl"), '<material name="red"/>', RED),
        (mesh("None.obj"), '<material name="red"/>', RED),
        (mesh("own.obj"), '<material name="red"/>', GREEN),
    ],
)
def test_a_colour_applies_where_a_mesh_has_none_of_its_own(tmp_path, geometry, material, hue):
    stl_mesh(tmp_path / "plain.stl", *TRIANGLE)
    for name in ["own", "None"]:
        write(tmp_path / f"{name}.mtl", f"newmtl {name}\nKd 0 1 0\n")
        obj = obj_mesh(tmp_path / f"{name}.obj", *TRIANGLE)
        write(obj, f"mtllib {name}.mtl\nusemtl {name}\n{obj.read_text()}")
    red = '<material name="red"><color rgba="1 0 0 1"/></material>'
    pixels = draw(robot(tmp_path, link("a", visual(geometry, material)), red))
    assert hue_mask(pixels, hue).sum() == covered(pixels).sum() > 0


@pytest.mark.parametrize("geometry", ['<box size="1 0.001 1"/>', mesh("a.obj")])
def test_a_texture_is_upright(tmp_path, geometry):
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    vertices = "".join(f"v {u} 0 {v}\nvt {u} {v}\n" for u, v in corners)
    write(tmp_path / "a.obj", vertices + "f 1/1 2/2 3/3 4/4\n")
    write(tmp_path / "kit/skin.png", quadrant_png())
    material = '<material name=""><texture filename="package://kit/skin.png"/></material>'
    assert quadrants(draw(robot(tmp_path, link("a", visual(geometry, material))))) == UPRIGHT


def test_collision_shapes_replace_visuals_when_asked_for(tmp_path):
    hull = visual('<box size="2 4 6"/>', tag="collision")
    path = robot(tmp_path, link("a", visual(mesh("gone.stl")), hull))
    assert shape(path, "--collision") == (12, 0, 0, [-1, -2, -3], [1, 2, 3])


# ---- Files ----


@pytest.mark.parametrize(
    ("name", "stored", "variable"),
    [
        ("package://arm/meshes/a.stl", "ws/arm-main/meshes/a.stl", None),
        ("package://kit/meshes/a.stl", "ws/kit/meshes/a.stl", None),
        ("model://kit/meshes/a.stl", "ws/kit/meshes/a.stl", None),
        ("package://kit/a.stl", "far/repository/kit/a.stl", "ROS_PACKAGE_PATH"),
        ("package://kit/a.stl", "far/share/kit/a.stl", "AMENT_PREFIX_PATH"),
        ("package://kit/a.stl", "far/kit/a.stl", "--package-path"),
        ("package://far/a.stl", "far/a.stl", "--package-path"),
        ("file://TMP/far/a.stl", "far/a.stl", None),
        ("../meshes/a.stl", "ws/arm-main/meshes/a.stl", None),
        ("meshes/a.stl", "ws/arm-main/meshes/a.stl", None),
    ],
)
def test_a_mesh_is_found_by_its_url(tmp_path, name, stored, variable):
    stl_mesh(tmp_path / stored, *TRIANGLE)
    geometry = mesh(name.replace("TMP", str(tmp_path)))
    path = robot(tmp_path / "ws/arm-main/urdf", link("a", visual(geometry)))
    folders = f"{tmp_path}/absent/folder:{tmp_path}/far"
    options = [variable, folders] if variable == "--package-path" else []
    env = {variable: folders} if variable and not options else None
    assert info_as_written(path, *options, env=env)["triangles"] == 1


def test_another_packages_mesh_of_the_same_name_is_not_taken(tmp_path):
    stl_mesh(tmp_path / "far/other/meshes/a.stl", *TRIANGLE)
    path = robot(tmp_path / "arm", link("a", visual(mesh("package://kit/meshes/a.stl"))))
    assert "is missing" in fault_of(path, "--package-path", tmp_path / "far")


def test_a_misnamed_file_is_known_by_its_content(tmp_path):
    text = robot(tmp_path, link("a", visual())).read_text()
    path = write(tmp_path / "robot.xml", f'\n<?xml version="1.0"?>\n<!-- a > b -->\n{text}')
    assert info_as_written(path)["nodes"] == ["a"]


A, B, C = link("a", visual()), link("b"), link("c")


def mimic(parent, child, leader):
    return joint(parent, child, "revolute", f'<mimic joint="to_{leader}"/>')


@pytest.mark.parametrize(
    ("parts", "line", "says"),
    [
        ([A, '<xacro:include filename="arm.xacro"/>'], 3, "is a xacro macro; expand it"),
        ([link("a", visual('<sphere radius="${r}"/>'))], 2, "holds a xacro expression"),
        ([link("a", visual(mesh("package://kit/a.stl")))], 2, '"package://kit/a.stl" is missing'),
        ([link("a", visual(mesh("robot.urdf")))], 2, "it is a robot, where a mesh is wanted"),
        ([link("a", visual(mesh("cut.stl")))], 2, "cut.stl: line 1: expected `facet`"),
        ([link("a", visual('<box size="1,1,1"/>'))], 2, "must be 3 numbers"),
        ([link("a", visual("<cone/>"))], 2, "<cone> is no box"),
        ([A, B, C, joint("a", "c"), joint("b", "c").replace("to_c", "j")], 6, "has two parents"),
        ([A, B, joint("a", "b"), joint("b", "a")], 2, "there is no root link"),
        ([A, B, C, joint("b", "c"), joint("c", "b")], 5, "in or under a loop"),
        ([A, B], 3, '"a" and "b" are both roots'),
        ([A, A], 3, 'a second link is named "a"'),
        ([A, joint("a", "b")], 3, 'there is no link named "b"'),
        ([A, B, joint("a", "b", "ball")], 4, 'the type "ball" is not'),
        ([A, B, joint("a", "b", "revolute", '<axis xyz="0 0 0"/>')], 4, "has no length"),
        ([A, B, C, mimic("a", "b", "c"), mimic("a", "c", "b")], 5, "in a cycle"),
        ([A, B, mimic("a", "b", "c")], 4, 'there is no joint named "to_c"'),
        ([B], 1, "no link has a <visual> shape"),
        ([A, "<link name='b'><!--"], 3, "it ends within the <link> of line 3"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, parts, line, says):
    write(tmp_path / "cut.stl", "solid a\n")
    message = fault_of(robot(tmp_path, *parts))
    assert message.startswith(f"line {line}: ")
    assert says in message
