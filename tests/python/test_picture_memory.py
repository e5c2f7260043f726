"""Pictures come out as arrays, which own their memory."""

import gc
import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import renderwire as rw
from stage import ABOVE, BLUE, RED, SQUARE_OBJ, look, painted, square


def test_each_plane_has_its_type_and_values(client):
    node = square(client, color=(1, 0, 0), position=(1, 2, 3))
    picture = look(client, "color", "depth", "label", "instance", "normal")
    inside = painted((1, 2, RED))[..., 0] > 0
    assert_array_equal(picture.rgb, painted((1, 2, RED)))
    assert_allclose(picture.depth, np.where(inside, 7, np.inf), rtol=1e-5)
    assert_array_equal(picture.label, inside * node.id)
    assert_array_equal(picture.instance, np.full((8, 8), rw.NO_INSTANCE))
    assert_allclose(picture.normal, inside[..., None] * (0, 0, 1), atol=1e-3)
    assert_array_equal(np.asarray(picture), picture.color)
    assert (picture.frame, picture.stats.triangles, picture.stats.objects_drawn) == (1, 2, 1)


def test_a_plane_that_was_not_asked_for_says_how_to_ask(client):
    with pytest.raises(rw.BadArgumentError, match=r"planes=\['color', 'depth'\]"):
        _ = look(client).depth


def test_a_notebook_gets_a_png(client):
    image = pytest.importorskip("PIL.Image")
    square(client, color=(0, 0, 1), position=(-1, 2, 0))
    shown = image.open(io.BytesIO(look(client)._repr_png_()))
    assert_array_equal(shown.convert("RGB"), painted((-1, 2, BLUE)))
    assert look(client, "depth")._repr_png_() is None


@pytest.mark.parametrize("options", [{}, {"shared_memory": False}, {"live": True}], ids=str)
def test_a_plane_outlives_its_picture_its_client_and_its_server(options):
    with rw.spawn(**options) as client:
        client.commit()
        kept = [
            client.render(width=256, height=256, background=(i / 5, 0, 0)).rgb for i in range(6)
        ]
        late = client.submit(width=256, height=256, background=(0, 0, 1))
        client.render(width=256, height=256)
        assert (client.link.shared_received > 0) == (not options)
    del client
    gc.collect()
    assert [np.unique(plane[..., 0]).tolist() for plane in kept] == [[51 * i] for i in range(6)]
    assert (late.wait().rgb == BLUE).all()


def test_dropped_pictures_and_tickets_give_their_memory_back(client):
    client.commit()
    places = set()
    for _ in range(30):
        client.submit(width=256, height=256)
        places.add(client.render(width=256, height=256).color.ctypes.data)
    assert len(places) <= 6


def test_tickets_show_their_own_frames_in_any_order(client):
    node = square(client, color=(1, 0, 0))
    tickets = []
    for x in range(3):
        with client.frame(time=x / 2):
            node.update(position=(x, 0, 0))
        tickets.append(client.submit(ABOVE, width=8, height=8))
    for x in (2, 0, 1, 0):
        assert_array_equal(tickets[x].wait().rgb, painted((x, 0, RED)))
        assert tickets[x].ready
        assert tickets[x].wait().time == x / 2


def test_several_views_come_in_one_request(client):
    square(client, color=(1, 0, 0))
    aside = client.camera(position=(2, 0, 10), ortho_height=8, name="aside")
    client.commit()
    views = [aside, "aside", {"camera": ABOVE, "planes": ["depth"], "width": 4}]
    first, second, third = client.render_views(views, width=8, height=8)
    assert_array_equal(first.rgb, painted((-2, 0, RED)))
    assert_array_equal(second.rgb, first.rgb)
    assert (third.planes, third.depth.shape) == (("depth",), (8, 4))


def test_a_model_loads_with_z_up(client, tmp_path):
    (tmp_path / "plate.obj").write_text(SQUARE_OBJ)
    client.load(tmp_path / "plate.obj", position=(2, 1, 4))
    inside = painted((2, 1, RED))[..., 0] > 0
    assert_allclose(look(client, "depth").depth, np.where(inside, 6, np.inf), rtol=1e-5)


@pytest.mark.parametrize("read", [rw.Client.load, rw.Client.prefab])
def test_a_missing_material_file_is_a_warning_at_the_callers_line(client, tmp_path, read):
    (tmp_path / "plate.obj").write_text("mtllib absent.mtl\nusemtl a\n" + SQUARE_OBJ)
    with pytest.warns(UserWarning) as heard:
        read(client, tmp_path / "plate.obj")
    assert [each.filename for each in heard if "absent.mtl" in str(each.message)] == [__file__]


def test_a_forgotten_commit_is_pointed_out(client):
    square(client)
    with pytest.warns(UserWarning, match="commit") as heard:
        client.render(width=8, height=8)
    assert heard[0].filename == __file__
