"""What `renderwire render` makes of a model file, and ways to read that picture."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from harness import run_renderwire
from model_files import UPRIGHT


def draw(model, *options, warnings=None):
    """RGBA pixels on a clear background. A warning fails it, unless there is a list to add to."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "out.png"
        plain = ["--size", "160x120", "--samples", 1, "--background", "transparent"]
        done = run_renderwire("render", model, "-o", output, *plain, *options)
        assert done.returncode == 0, done.stderr
        if warnings is None:
            assert done.stderr == ""
        else:
            warnings += done.stderr.splitlines()
        return np.array(Image.open(output))


def covered(pixels):
    return pixels[..., 3] > 0


def colors(pixels):
    return {tuple(color) for color in pixels[covered(pixels)][:, :3].tolist()}


def extent(pixels):
    """The width and height of what is drawn."""
    rows, columns = np.nonzero(covered(pixels))
    return np.ptp(columns) + 1, np.ptp(rows) + 1


def hue_mask(pixels, hue):
    """Where the bright channels are those of `hue`, however they are lit."""
    rgb = pixels[..., :3]
    bright = rgb > rgb.max(axis=-1, keepdims=True) / 2
    return covered(pixels) & (bright == np.array(hue, bool)).all(axis=-1)


def quadrants(pixels):
    """Where each colour of `quadrant_png` is seen."""
    centres = {hue: np.argwhere(hue_mask(pixels, hue)).mean(axis=0) for hue in UPRIGHT.values()}
    across = sorted(centres, key=lambda hue: centres[hue][1])
    return {
        f"{level} {side}": hue
        for side, pair in (("left", across[:2]), ("right", across[2:]))
        for level, hue in zip(
            ("top", "bottom"), sorted(pair, key=lambda h: centres[h][0]), strict=True
        )
    }
