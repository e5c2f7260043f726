"""Texture formats, levels and updates."""

import struct

import numpy as np
import pytest

from harness import f32, u8
from scenes import BLACK, BLUE, GREEN, RED, WHITE, assert_near, brief, look, show

pytestmark = pytest.mark.conformance

TEXTURE = 1
CHANNELS = {"rgba8": 4, "rgb8": 3, "grey8": 1, "grey_alpha8": 2}
RED_565, GREEN_565, BLUE_565, WHITE_565 = 0xF800, 0x07E0, 0x001F, 0xFFFF


def add_screen(client, texture=TEXTURE, side=8, **skin):
    """A square that shows the texture, and unless told fills the view. It takes ids 101 to 103."""
    client.send("mesh.create", id=101, shape="plane", size=side)
    stages = [{"texture": texture, "filter": "nearest"}]
    client.send("skin.create", id=102, lit=False, stages=stages, **skin)
    client.send("node.create", id=103, mesh=101, skin=102)


def texels(client, width, height):
    """The texture as the screen shows it, a pixel to a texel of its own size."""
    client.commit()
    color = look(client, width=4 * 80, height=4 * 80).color
    centres = [((np.arange(count) + 0.5) * 320 / count).astype(int) for count in (height, width)]
    return color[np.ix_(*centres)]


def as_rgba(values):
    channels = values.shape[-1]
    color = values[..., :3] if channels > 2 else values[..., [0, 0, 0]]
    alpha = values[..., -1:] if channels % 2 == 0 else np.full_like(values[..., :1], 255)
    return np.concatenate([color, alpha], axis=-1)


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(0, 256, shape, "u1")


def block(color, format="bc1"):
    """A compressed block of one opaque colour."""
    alpha = {"bc1": b"", "bc2": b"\xff" * 8, "bc3": b"\xff\xff" + bytes(6)}[format]
    return alpha + struct.pack("<HHI", color, 0, 0)


def blocks(colors):
    return np.repeat(np.repeat(np.array(colors, "u1"), 4, axis=0), 4, axis=1)


def test_a_texture_without_data_is_zeros(client):
    client.send("texture.create", id=TEXTURE, width=3, height=2, format="rgb8")
    add_screen(client)
    assert (show(client, background=[1, 1, 1]).color == BLACK).all()


@pytest.mark.parametrize("format", CHANNELS)
def test_updates_rewrite_just_their_rectangles(client, format):
    rng, image = np.random.default_rng(4), noise(0, 7, 13, CHANNELS[format])
    client.send("texture.create", id=TEXTURE, width=13, height=7, format=format, data=u8(image))
    add_screen(client)
    for frame in range(8):
        np.testing.assert_array_equal(texels(client, 13, 7), as_rgba(image))
        for update in range(1 + frame % 3):
            x, right = sorted(rng.choice(14, 2, replace=False).tolist())
            y, bottom = sorted(rng.choice(8, 2, replace=False).tolist())
            patch = noise([frame, update], bottom - y, right - x, CHANNELS[format])
            image[y:bottom, x:right] = patch
            size = {"width": right - x, "height": bottom - y}
            client.send("texture.update", id=TEXTURE, x=x, y=y, data=u8(patch), **size)


def test_an_update_runs_to_the_edges_unless_told_and_waits_for_its_commit(client):
    client.send("texture.create", id=TEXTURE, width=2, height=2, data=u8([RED] * 4))
    add_screen(client)
    client.commit()
    client.send("texture.update", id=TEXTURE, x=1, data=u8([GREEN, BLUE]))
    assert (look(client).color == RED).all()
    assert texels(client, 2, 2).tolist() == [[RED, GREEN], [RED, BLUE]]


def test_video_frames_and_patches_follow_one_another(client):
    client.send("texture.create", id=TEXTURE, width=160, height=160)
    add_screen(client)
    for frame in range(4):
        image = noise(frame, 160, 160, 4)
        client.send("texture.update", id=TEXTURE, data=u8(image))
        if frame % 2:
            image[5, 9] = RED
            client.send("texture.update", id=TEXTURE, x=9, y=5, width=1, height=1, data=u8(RED))
        np.testing.assert_array_equal(texels(client, 160, 160), image)


def test_a_small_update_uploads_little(client):
    client.send("texture.create", id=TEXTURE, width=256, height=256, data=u8(noise(9, 256, 1024)))
    add_screen(client)
    assert show(client).stats["uploaded_bytes"] >= 4 * 256 * 256
    client.send("texture.update", id=TEXTURE, x=8, y=8, width=4, height=4, data=bytes(64))
    assert 64 <= show(client).stats["uploaded_bytes"] <= 4 * 4 * 256
    assert show(client).stats["uploaded_bytes"] == 0


def test_an_update_reaches_the_mipmaps(client):
    client.send("texture.create", id=TEXTURE, width=256, height=256, data=u8([RED] * 256**2))
    add_screen(client, side=0.8)
    assert show(client).color[40, 40].tolist() == RED
    client.send("texture.update", id=TEXTURE, y=128, data=u8([BLUE] * 256 * 128))
    assert show(client).color[[37, 42], 40].tolist() == [RED, BLUE]


@pytest.mark.parametrize("format", ["bc1", "bc2", "bc3"])
def test_compressed_blocks_lie_in_rows_and_may_overhang(client, format):
    data = b"".join(block(color, format) for color in [RED_565, GREEN_565, BLUE_565, WHITE_565])
    client.send("texture.create", id=TEXTURE, width=6, height=5, format=format, data=data)
    add_screen(client)
    expected = blocks([[RED, GREEN], [BLUE, WHITE]])[:5, :6]
    np.testing.assert_array_equal(texels(client, 6, 5), expected)

    client.send("texture.update", id=TEXTURE, x=4, y=4, data=block(RED_565, format))
    expected[4:, 4:] = RED
    np.testing.assert_array_equal(texels(client, 6, 5), expected)


def test_a_distant_compressed_texture_shows_its_smaller_levels(client):
    def levels(*colors):
        return block(colors[0]) * 16 + block(colors[1]) * 4 + block(colors[2])

    data = levels(RED_565, GREEN_565, BLUE_565)
    client.send(
        "texture.create", id=TEXTURE, width=16, height=16, format="bc1", levels=3, data=data
    )
    add_screen(client)
    for scale, color in [(1, RED), (0.1, GREEN), (0.025, BLUE)]:
        client.send("node.update", id=103, scale=scale)
        assert_near(show(client).color[40, 40], color, 8)
    client.send("texture.update", id=TEXTURE, data=levels(BLUE_565, BLUE_565, WHITE_565))
    assert show(client).color[40, 40].tolist() == WHITE


def test_a_float_texture_goes_through_the_colour_map(client):
    values = [[10, 15, 20], [-99, np.nan, 99]]
    client.send("texture.create", id=TEXTURE, width=3, height=2, format="f32", data=f32(values))
    add_screen(client, colormap={"palette": "grey", "min": 10, "max": 20, "nan_color": [1, 0, 0]})
    assert_near(texels(client, 3, 2), [[BLACK, [128, 128, 128, 255], WHITE], [BLACK, RED, WHITE]])
    client.send("texture.update", id=TEXTURE, width=1, height=1, data=f32([12]))
    assert_near(texels(client, 3, 2)[0, 0], [51, 51, 51, 255])


def test_a_filtered_nan_fills_its_own_texel_and_leaves_its_neighbours_alone(client):
    values = f32([0, 1, np.nan, np.inf])
    client.send("texture.create", id=TEXTURE, width=4, height=1, format="f32", data=values)
    add_screen(client, colormap={"palette": "grey", "nan_color": [1, 0, 0]})
    client.send("skin.update", id=102, stages=[{"texture": TEXTURE, "wrap": "clamp"}])
    row = show(client).color[40]
    assert_near(row[10:30, 1], (np.arange(20) + 0.5) / 20 * 255)
    assert row[30:].tolist() == [WHITE] * 10 + [RED] * 20 + [WHITE] * 20


@pytest.mark.parametrize(
    ("code", "words", "fields"),
    [
        ("bad_argument", "63 64", {"data": bytes(63)}),
        ("bad_argument", "0 64", {"data": b""}),
        ("bad_argument", "bc1 8 16", {"format": "bc1", "width": 5, "data": bytes(8)}),
        ("bad_argument", "levels 48", {"format": "bc3", "levels": 3, "data": bytes(16)}),
        ("bad_argument", "levels 4 3", {"format": "bc1", "levels": 4}),
        ("bad_argument", "levels rgba8", {"levels": 2}),
        ("limit", "width", {"width": 1 << 20}),
        ("limit", "height", {"height": 1 << 40}),
    ],
)
def test_a_bad_texture_is_refused_by_name(client, code, words, fields):
    client.send("texture.create", **{"id": TEXTURE, "width": 4, "height": 4} | fields)
    errors = client.commit_errors()
    assert brief(errors) == [(code, "texture.create", TEXTURE)]
    assert all(word in errors[0]["message"] for word in words.split())


@pytest.mark.parametrize(
    ("code", "words", "fields"),
    [
        ("out_of_range", "x 12", {"x": 12}),
        ("out_of_range", "height 8", {"y": 4, "height": 8}),
        ("out_of_range", "width", {"x": 4, "width": 2**64 - 4}),
        ("bad_argument", "x blocks", {"x": 2, "width": 4}),
        ("bad_argument", "height blocks", {"height": 3}),
        ("bad_argument", "8 32", {}),
    ],
)
def test_a_bad_update_is_refused_by_name_and_changes_nothing(client, code, words, fields):
    data = block(RED_565) * 4
    client.send("texture.create", id=TEXTURE, width=8, height=8, format="bc1", data=data)
    add_screen(client)
    client.send("texture.update", id=TEXTURE, data=block(BLUE_565), **fields)
    errors = client.commit_errors()
    assert brief(errors) == [(code, "texture.update", TEXTURE)]
    assert all(word in errors[0]["message"] for word in words.split())
    assert (look(client).color == RED).all()
