"""COLLADA files: frames, skins, animations and faults."""

import pytest
from pytest import approx

from collada_files import RIGGED, animation, collada, textured
from model_files import UPRIGHT, quadrant_png, write
from model_pictures import draw, quadrants
from model_reports import info, info_as_written, refusal
from placed_models import Shown


@pytest.mark.parametrize(
    ("options", "greatest"),
    [
        ([], [0.5, 0, 1]),
        (["--up", "z"], [0.5, 1, 0]),
        (["--unit", 3], [3, 0, 6]),
    ],
)
def test_the_declared_axis_and_unit_are_overridden_separately(tmp_path, options, greatest):
    text = collada(asset='<unit meter="0.5"/><up_axis>Y_UP</up_axis>')
    assert info(write(tmp_path / "a.dae", text), *options)["max"] == approx(greatest)


def test_a_skin_starts_from_its_bind_shape_and_all_its_motion_is_one_clip(client, tmp_path):
    path = write(tmp_path / "a.dae", RIGGED)
    summary = info_as_written(path)
    assert (summary["min"], summary["max"]) == ([10, 0, 0], [11, 2, 0])
    assert [clip["duration"] for clip in summary["clips"]] == [3]

    shown = Shown(client, path, tmp_path).at(1)
    assert shown.place("Bone") == approx([0, 0, 5])
    assert [shown.height(10.5, y) for y in (0.5, 1.5)] == approx([1, 3], abs=1e-4)
    assert shown.place("Hand", (1, 0, 0)) == approx([0.75**0.5, 0.5, 0], abs=1e-5)


def test_every_instance_of_a_node_moves(client, tmp_path):
    nodes = "".join(
        f'<node><translate>{x} 0 0</translate><instance_node url="#part"/></node>' for x in (0, 5)
    )
    libraries = f"""<library_nodes><node id="part"><translate sid="at">0 0 0</translate>
<instance_geometry url="#square"/></node></library_nodes>
<library_animations>{animation("rise", "part/at.Z", "0 2", "0 8", "Z")}</library_animations>"""
    shown = Shown(client, write(tmp_path / "a.dae", collada(nodes, libraries)), tmp_path).at(0.5)
    assert [shown.height(x, 0.5) for x in (0.5, 5.5)] == approx([2, 2], abs=1e-4)


def test_a_morphed_mesh_shows_its_base_with_a_warning(tmp_path):
    node = '<node><instance_controller url="#smile"/></node>'
    morph = '<controller id="smile"><morph source="#square"/></controller>'
    text = collada(node, f"<library_controllers>{morph}</library_controllers>")
    pixels = draw(write(tmp_path / "a.dae", text), warnings=(warnings := []))
    assert (pixels == draw(write(tmp_path / "a.dae", collada()))).all()
    assert "morph targets are left out" in warnings[0]


def test_a_texture_is_upright_and_one_with_no_name_gets_a_warning(tmp_path):
    write(tmp_path / "a & b.png", quadrant_png())
    assert quadrants(draw(write(tmp_path / "a.dae", textured("a &amp; b.png")))) == UPRIGHT
    draw(write(tmp_path / "a.dae", textured("")), warnings=(warnings := []))
    assert len(warnings) == 1


@pytest.mark.parametrize(
    "text",
    [
        collada().replace("utf-8", "utf-16").encode("utf-16"),
        collada(asset="<title>é</title>").encode("latin-1"),
        "\n" + collada().replace("1 0 0 1 2 0", "1 0 0 <!-- far -->\n1 2 0"),
    ],
    ids=["utf-16", "latin-1", "comment"],
)
def test_it_is_read_however_it_was_saved(tmp_path, text):
    assert info_as_written(write(tmp_path / "a.dae", text))["max"] == [1, 2, 0]


@pytest.mark.parametrize(
    ("good", "bad", "says"),
    [
        ("</polylist>", "</polygons>", "mismatched tag"),
        ("2 2 3 3</p>", "2 2 4 3</p>", "index 4 is beyond its source's 4 rows"),
        ("2 2 3 3</p>", "2 2 3 x</p>", '"x" is not an index'),
        ("1 2 0 0 2 0<", "1 2 0<", "has 9 values, but its count is 12"),
        ("1 2 0 0 2 0<", "1 2 0 0 two 0<", '"two" is not a finite number'),
        ("<v>0 0 0 0", "<v>0 0 1 0", "index 1 is beyond its source's 1 rows"),
        (">0 90<", ">0 1e30<", '"1e30" is not a usable angle'),
        ('url="#rig"', 'url="#gone"', 'refers to "#gone"'),
        ('<node id="body">', '<node id="body"><instance_node url="#body"/>', "within itself"),
    ],
)
def test_a_fault_is_given_with_its_line(tmp_path, good, bad, says):
    said = refusal(write(tmp_path / "a.dae", RIGGED.replace(good, bad)))
    assert f"line {RIGGED[: RIGGED.index(good)].count(chr(10)) + 1}:" in said
    assert says in said


def test_a_file_that_is_cut_short_says_where(tmp_path):
    for length in range(150, len(RIGGED), 450):
        line = RIGGED[:length].count("\n") + 1
        assert f"line {line}:" in refusal(write(tmp_path / "a.dae", RIGGED[:length]))
