"""STL files, binary and text."""

import pytest

from model_files import BLUE, RED, write
from model_pictures import covered, draw, hue_mask
from model_reports import fault_of, info_as_written, shape
from stl_files import TEXT, binary

SHAPE = (1, 0, 0, [0, 0, 0], [1, 2, 3])


@pytest.mark.parametrize(
    "content",
    [
        binary(b"solid part"),
        binary(b"solid part\nfacet normal"),
        binary(b"solid part") + b"\r\nend",
        binary(b"ply format"),
        binary(count=0),
        TEXT.upper().rstrip(),
        "\ufeff\n" + TEXT.replace("\n", "\r"),
        TEXT.replace("\n", " "),
        TEXT.replace(" ", "\N{NO-BREAK SPACE}"),
        TEXT.replace("0 0 1", "-1.#IND00 nan NaN").replace("end", "end ") + "\x1a",
    ],
)
def test_each_form_gives_the_same_triangle(tmp_path, content):
    assert shape(write(tmp_path / "a.stl", content)) == SHAPE


@pytest.mark.parametrize("content", [binary(b"solid"), TEXT])
def test_a_misnamed_file_is_known_by_its_content(tmp_path, content):
    assert shape(write(tmp_path / "a.ply", content)) == SHAPE


def test_each_solid_is_a_named_node(tmp_path):
    summary = info_as_written(write(tmp_path / "a.stl", TEXT + TEXT.replace("my part", "lid")))
    assert (summary["triangles"], summary["nodes"]) == (2, ["my part", "lid"])


@pytest.mark.parametrize(
    ("title", "color", "hue"),
    [
        (b"", 0x801F, BLUE),
        (b"COLOR=\0\0\xff\xff", 0x001F, RED),
        (b"COLOR=\0\0\xff\xff", 0x8000, BLUE),
    ],
)
def test_both_kinds_of_facet_colour_are_shown(tmp_path, title, color, hue):
    pixels = draw(write(tmp_path / "a.stl", binary(title, color=color)))
    assert hue_mask(pixels, hue).sum() == covered(pixels).sum() > 0


def test_text_that_is_cut_anywhere_is_refused_with_the_line(tmp_path):
    for length in range(3, TEXT.index("endsolid") + 8, 7):
        line = TEXT[:length].rstrip("\n").count("\n") + 1
        assert fault_of(write(tmp_path / "a.stl", TEXT[:length])).startswith(f"line {line}: ")


def test_a_binary_file_that_is_cut_short_is_refused_with_the_byte(tmp_path):
    path = write(tmp_path / "a.stl", binary(b"solid part", count=2))
    assert fault_of(path).startswith("byte 134: it ends after 1 of its 2 facets")


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (TEXT.encode("utf-16"), "UTF-16"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
)
def test_what_is_plainly_something_else_is_called_that(tmp_path, content, says):
    assert says in fault_of(write(tmp_path / "a.stl", content))
