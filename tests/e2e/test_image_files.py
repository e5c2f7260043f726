"""Image files, read by the import library and drawn by a server, against PIL's reading of them."""

import io
import struct
import subprocess

import numpy as np
import pytest
from PIL import Image

from dds_files import ALPHA, GREY, RGB, dds, dx10
from harness import BIN, PATIENCE

# Decoders may round the colours that lie between a block's two ends differently.
BLOCK_TOLERANCE = 2
# GPUs may interpolate a block's colours coarsely, which random blocks show at its worst.
RANDOM_BLOCK_TOLERANCE = 6
# NVIDIA's are up to 7 from PIL's in real files.
GPU_BLOCK_TOLERANCE = 8


def run(server, path, level=0):
    command = [BIN / "draw-image", server.address, path, str(level)]
    return subprocess.run(command, capture_output=True, timeout=PATIENCE, check=False)


def assert_draws(server, path, expected, *, level=0, tolerance=0):
    done = run(server, path, level)
    assert done.returncode == 0, done.stderr
    pixels = np.frombuffer(done.stdout, np.uint8).reshape(np.shape(expected))
    assert abs(pixels.astype(int) - expected).max() <= tolerance, f"{path.name}, level {level}"


def decoded(file):
    image = Image.open(io.BytesIO(file) if isinstance(file, bytes) else file)
    if image.mode.startswith("I"):  # PIL would clip 16-bit grey, not scale it
        image = Image.fromarray((np.array(image) >> 8).astype(np.uint8))
    return np.array(image.convert("RGBA"))


def noise(*shape):
    return np.random.default_rng(4).integers(0, 256, shape, np.uint8)


def encoded(mode, kind, **options):
    """13x7, so that rows need padding."""
    Image.fromarray(noise(7, 13, 4)).convert(mode).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def saved(folder, content):
    path = folder / "some.image"
    path.write_bytes(content)
    return path


def test_every_file_of_the_png_suite_draws_right(server, corpus):
    files = sorted((corpus / "pngsuite").glob("*.png"))
    assert files
    for path in files:
        assert_draws(server, path, decoded(path))


def assert_draws_each_level(server, path, tolerance):
    """PIL reads only a file's first level, so it is given each as a file of its own."""
    file = path.read_bytes()
    height, width, _, _, levels = struct.unpack_from("<5I", file, 12)
    code, at = file[84:88], 128
    for level in range(max(levels, 1)):
        w, h = max(width >> level, 1), max(height >> level, 1)
        expected = decoded(dds(w, h, file[at:], code=code))
        assert_draws(server, path, expected, level=level, tolerance=tolerance)
        at += -(-w // 4) * -(-h // 4) * (8 if code == b"DXT1" else 16)


def test_every_real_dds_draws_right(server, corpus, on_gpu):
    tolerance = GPU_BLOCK_TOLERANCE if on_gpu else BLOCK_TOLERANCE
    files = sorted(corpus.rglob("*.dds"))
    assert files
    for path in files:
        file = path.read_bytes()
        if file[84:87] == b"DXT":
            assert_draws_each_level(server, path, tolerance)
        else:  # X8R8G8B8, whose fourth byte PIL would take for alpha
            image = Image.frombytes("RGB", Image.open(path).size, file[128:], "raw", "BGRX")
            assert_draws(server, path, np.array(image.convert("RGBA")))


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        *(("PNG", mode, {}) for mode in ["L", "LA", "RGB", "RGBA"]),
        ("PNG", "L", {"transparency": int(decoded(encoded("L", "PNG"))[0, 0, 0])}),
        *(("BMP", mode, {}) for mode in ["L", "RGB"]),
        *(("TGA", mode, {}) for mode in ["L", "RGB", "RGBA"]),
        ("TGA", "RGBA", {"compression": "tga_rle", "orientation": 1}),
        ("JPEG", "L", {}),
        ("JPEG", "RGB", {"subsampling": 0, "progressive": True}),
    ],
)
def test_each_kind_of_file_is_known_by_its_content(server, tmp_path, kind, mode, options):
    path = saved(tmp_path, encoded(mode, kind, **options))
    assert_draws(server, path, decoded(path), tolerance=3 if kind == "JPEG" else 0)


@pytest.mark.parametrize(("code", "number"), [(b"DXT1", 72), (b"DXT3", 74), (b"DXT5", 77)])
def test_blocks_draw_under_either_header(server, tmp_path, code, number):
    blocks = noise(20, 16)
    blocks[:, [1, 9]] |= 0x80  # the first end is the greater, so that all formats agree on the rest
    blocks[:, [3, 11]] &= 0x7F
    data = blocks.tobytes()
    path = saved(tmp_path, dds(12, 12, data, code=code, levels=4))
    assert_draws_each_level(server, path, RANDOM_BLOCK_TOLERANCE)
    path = saved(tmp_path, dx10(10, 7, data, number))
    expected = decoded(dds(10, 7, data, code=code))
    assert_draws(server, path, expected, tolerance=RANDOM_BLOCK_TOLERANCE)


@pytest.mark.parametrize(
    ("flags", "bits", "masks", "number", "texel", "color"),
    [
        (RGB | ALPHA, 32, (0xFF0000, 0xFF00, 0xFF, 0xFF << 24), 87, 0x04010203, (1, 2, 3, 4)),
        (RGB | ALPHA, 32, (0xFF, 0xFF00, 0xFF0000, 0xFF << 24), 29, 0x04030201, (1, 2, 3, 4)),
        (RGB, 32, (0xFF0000, 0xFF00, 0xFF, 0xFF << 24), 88, 0x04010203, (1, 2, 3, 255)),
        (RGB, 24, (0xFF0000, 0xFF00, 0xFF, 0), None, 0x010203, (1, 2, 3, 255)),
        (RGB, 16, (0xF800, 0x7E0, 0x1F, 0), 85, 0xFAA0, (255, 85, 0, 255)),
        (RGB | ALPHA, 16, (0x7C00, 0x3E0, 0x1F, 0x8000), 86, 0x03E1, (0, 255, 8, 0)),
        (RGB | ALPHA, 16, (0xF00, 0xF0, 0xF, 0xF000), 115, 0x4123, (17, 34, 51, 68)),
        (GREY, 8, (0xFF, 0, 0, 0), 61, 0x60, (96, 96, 96, 255)),
        (GREY | ALPHA, 16, (0xFF, 0, 0, 0xFF00), None, 0x2060, (96, 96, 96, 32)),
    ],
)
def test_plain_texels_are_unpacked(server, tmp_path, flags, bits, masks, number, texel, color):
    data = texel.to_bytes(bits // 8, "little") * 15
    expected = np.full((5, 3, 4), color)
    path = saved(tmp_path, dds(3, 5, data, flags=flags, bits=bits, masks=masks))
    assert_draws(server, path, expected)
    if number:
        assert_draws(server, saved(tmp_path, dx10(3, 5, data, number)), expected)


BROKEN = {
    "empty": (b"", "malformed", "it is empty"),
    "text": (b"These are only words.", "malformed", "not a PNG, JPEG, BMP, TGA or DDS"),
    **{
        f"short {kind}": (encoded("RGB", kind)[:-90], "malformed", "cut short")
        for kind in ["PNG", "JPEG", "BMP", "TGA"]
    },
    "short last row": (encoded("RGB", "TGA")[:-30], "malformed", "cut short"),
    "bad PNG": (encoded("RGB", "PNG").replace(b"IDATx", b"IDAT?"), "malformed", "zlib"),
    "short header": (dds(4, 4, b"")[:100], "malformed", "within its header"),
    "short DX10": (dds(4, 4, bytes(8), code=b"DX10"), "malformed", "within its header"),
    "short levels": (dds(8, 8, bytes(40), code=b"DXT1", levels=4), "malformed", "take 56 bytes"),
    "no width": (dds(0, 4, bytes(8), code=b"DXT1"), "malformed", "0x4"),
    "huge": (dds(2**32 - 1, 2**32 - 1, bytes(8), code=b"DXT5"), "malformed", "4294967295"),
    "BC5": (dds(4, 4, bytes(16), code=b"ATI2"), "unsupported", '"ATI2"'),
    "BC7": (dx10(4, 4, bytes(16), 98), "unsupported", "DXGI format 98"),
    "floats": (dds(1, 1, bytes(16), code=bytes([116])), "unsupported", "format 116"),
    "odd bits": (dds(1, 1, bytes(8), flags=RGB, bits=64), "unsupported", "64 bits"),
    "cube": (dds(4, 4, bytes(48), code=b"DXT1", caps=0xFE00), "unsupported", "cube map"),
    "array": (dx10(4, 4, bytes(16), 71, layers=2), "unsupported", "array"),
    "absent": (None, "bad_argument", "No such file"),
}


@pytest.mark.parametrize("case", BROKEN)
def test_an_unusable_image_is_an_error_that_names_the_file_and_the_cause(server, tmp_path, case):
    content, code, says = BROKEN[case]
    path = tmp_path / "absent.png" if content is None else saved(tmp_path, content)
    done = run(server, path)
    assert done.returncode == 1
    assert done.stderr.decode().startswith(f"{code}: {path}: ")
    assert says in done.stderr.decode().removeprefix(f"{code}: {path}")
