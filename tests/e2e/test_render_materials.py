"""`renderwire render`: what a model's materials look like, and the light that they get."""

import io
from functools import partial

import numpy as np
import pytest
from PIL import Image

from model_files import (
    BLUE,
    GREEN,
    RED,
    SQUARE,
    UNLIT,
    UPRIGHT,
    YELLOW,
    data_uri,
    gltf_square,
    obj_square,
    ply_mesh,
    quadrant_png,
    write,
    x_mesh,
)
from model_pictures import colors, covered, draw, hue_mask, quadrants
from shading import linear

BLACK = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}
MAP = {"index": 0}


def png(*texel):
    Image.fromarray(np.full((4, 4, len(texel)), texel, np.uint8)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def mapped(folder, material, image):
    return gltf_square(
        folder,
        material,
        textures=[{"source": 0, "sampler": 0}],
        samplers=[{"magFilter": 9728}],
        images=[{"uri": data_uri("image/png", image)}],
    )


def color_map(**texture):
    return UNLIT | {"pbrMetallicRoughness": {"baseColorTexture": MAP | texture}}


def centre(model, **options):
    return draw(model, **options)[60, 80].tolist()


# ---- Alpha ----


@pytest.mark.parametrize(
    ("settings", "alpha"),
    [
        ({}, 255),
        ({"alphaMode": "BLEND"}, 102),
        ({"alphaMode": "MASK"}, 0),
        ({"alphaMode": "MASK", "alphaCutoff": 0.3}, 255),
        ({"alphaMode": "MASK", "alphaCutoff": 0}, 255),
    ],
)
def test_gltfs_alpha_mode_governs_alpha_from_every_source(tmp_path, settings, alpha):
    factor = UNLIT | {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.4]}}
    expected = [255 if alpha else 0, 0, 0, alpha]
    check = partial(centre, warnings=None if alpha else [])  # a blank picture gets one
    assert check(gltf_square(tmp_path, factor | settings)) == expected
    assert check(gltf_square(tmp_path, UNLIT | settings, vertex_color=[1, 0, 0, 0.4])) == expected
    assert check(mapped(tmp_path, color_map() | settings, png(255, 0, 0, 102))) == expected


@pytest.mark.parametrize(
    ("lines", "alpha"),
    [("d 0.4", 102), ("d 0", 255), ("map_d grey.png", 102), ("map_Kd gloss.png", 255)],
)
def test_an_objs_opacity_blends(tmp_path, lines, alpha):
    write(tmp_path / "grey.png", png(102, 102, 102))
    write(tmp_path / "gloss.png", png(255, 255, 255, 102))
    assert centre(obj_square(tmp_path, f"Kd 1 0 0\nillum 0\n{lines}")) == [255, 0, 0, alpha]


def test_a_colour_map_that_outlines_a_shape_is_cut_out(tmp_path):
    leaf = np.full((32, 32, 4), 255, np.uint8)
    leaf[:, :16, 3] = 0
    Image.fromarray(leaf).save(tmp_path / "leaf.png")
    write(tmp_path / "quadrants.png", quadrant_png())
    whole = draw(obj_square(tmp_path, "map_Kd quadrants.png"))
    right = hue_mask(whole, GREEN) | hue_mask(whole, YELLOW)
    for lines in ["map_Kd leaf.png", "map_Kd leaf.png\nmap_d leaf.png"]:
        pixels = draw(obj_square(tmp_path, lines))
        assert set(np.unique(pixels[..., 3])) == {0, 255}
        assert (covered(pixels) != right).sum() < 0.05 * right.sum()


@pytest.mark.parametrize(("given", "alpha"), [(0.4, 102), (0, 255)])
def test_a_direct3d_colours_alpha_blends_unless_it_is_zero(tmp_path, given, alpha):
    extra = f"""MeshMaterialList {{ 1; 1; 0;;
        Material {{ 1.0;1.0;1.0;{given:f};; 0.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;; }} }}"""
    assert centre(x_mesh(tmp_path / "a.x", SQUARE, [(0, 1, 2, 3)], extra))[3] == alpha


# ---- Light ----


def test_a_black_surface_shows_just_what_it_emits(tmp_path):
    glowing = gltf_square(tmp_path, BLACK | {"emissiveFactor": [0.2, 0, 1]})
    assert colors(draw(glowing)) == {(124, 0, 255)}
    assert colors(draw(obj_square(tmp_path, "Kd 0 0 0\nKe 0.2 0.4 1"))) == {(51, 102, 255)}


@pytest.mark.parametrize(
    ("factor", "color"),
    [([1, 1, 1], (200, 100, 50)), ([0.2, 0, 1], (97, 0, 50)), ([0, 0, 0], (0, 0, 0))],
)
def test_an_emissive_map_is_multiplied_by_its_colour(tmp_path, factor, color):
    material = BLACK | {"emissiveFactor": factor, "emissiveTexture": MAP}
    assert colors(draw(mapped(tmp_path, material, png(200, 100, 50)))) == {color}


def test_highlights_follow_the_specular_colour_and_power(tmp_path):
    broad, tight, none = (
        centre(obj_square(tmp_path, f"Kd 0 0 0\nKs 0 1 0\nNs {power}")) for power in (1, 8, 0)
    )
    assert broad[1] > tight[1] > none[1] == 0
    assert broad[0] == broad[2] == 0


def test_a_power_below_one_does_not_whiten_the_surface(tmp_path):
    assert centre(obj_square(tmp_path, "Kd 0 0 0\nKs 1 1 1\nNs 0.1"))[0] == 0


def test_a_smooth_gltf_surface_has_highlights_and_a_rough_one_none(tmp_path):
    def black(roughness):
        pbr = BLACK["pbrMetallicRoughness"] | {"roughnessFactor": roughness}
        return centre(gltf_square(tmp_path, {"pbrMetallicRoughness": pbr}))[0]

    assert black(0.7) > black(1) == 0


def test_occlusion_is_the_red_channel_in_linear_light(tmp_path):
    def shade(**texture):
        return centre(mapped(tmp_path, {"occlusionTexture": MAP | texture}, png(64, 255, 0)))

    plain = centre(gltf_square(tmp_path, {}))
    red, green, blue, _ = shade()
    assert red == green == blue
    assert linear(red / 255) / linear(plain[0] / 255) == pytest.approx(0.25, abs=0.01)
    assert shade(strength=0) == plain


def test_a_normal_map_turns_the_surface_to_the_light_above(tmp_path):
    def by_gltf(*normal, **texture):
        return centre(mapped(tmp_path, {"normalTexture": MAP | texture}, png(*normal)))[0]

    def by_obj(*normal):
        write(tmp_path / "map.png", png(*normal))
        return centre(obj_square(tmp_path, "Kd 1 1 1\nbump map.png"))[0]

    plain = centre(gltf_square(tmp_path, {}))[0]
    for shade in (by_gltf, by_obj):
        assert shade(128, 128, 255) == pytest.approx(plain, abs=1)
        assert shade(128, 204, 230) > plain + 5
        assert shade(128, 51, 230) < plain - 30
    assert by_gltf(128, 51, 230, scale=0) == pytest.approx(plain, abs=1)
    assert by_obj(40, 40, 40) == pytest.approx(plain, abs=1), "grey is a height, and this is level"


def test_a_roof_casts_a_soft_shadow_that_is_not_black(tmp_path):
    floor = [(4 * x - 2, 4 * y - 2, 0) for x, y, _ in SQUARE]
    roof = [(x - 1, y - 1.5, 1.5) for x, y, _ in SQUARE]
    model = ply_mesh(tmp_path / "a.ply", floor + roof, [(0, 1, 2, 3), (4, 5, 6, 7)])
    levels = sorted(red for red, _, _ in colors(draw(model, "--size", "480x360")))
    assert 40 < levels[0] < 0.8 * levels[-1]
    assert len(levels) > 5


# ---- Texture coordinates ----


@pytest.mark.parametrize(
    ("transform", "seen"),
    [
        ({"offset": [0.5, 0]}, [GREEN, RED, YELLOW, BLUE]),
        ({"offset": [0, 1], "scale": [1, -1]}, [BLUE, YELLOW, RED, GREEN]),
        ({"offset": [0, 1], "rotation": np.pi / 2}, [BLUE, RED, YELLOW, GREEN]),
        (
            {"offset": [0.25, 0.75], "scale": [0.5, 0.5], "rotation": np.pi / 2},
            [BLUE, RED, YELLOW, GREEN],
        ),
    ],
)
def test_gltfs_texture_transform_applies(tmp_path, transform, seen):
    material = color_map(extensions={"KHR_texture_transform": transform})
    pixels = draw(mapped(tmp_path, material, quadrant_png()))
    assert quadrants(pixels) == dict(zip(UPRIGHT, seen, strict=True))
    assert min(hue_mask(pixels, hue).sum() for hue in seen) > 0.15 * covered(pixels).sum()


def test_a_map_whose_uv_set_the_mesh_lacks_is_left_out_with_a_warning(tmp_path):
    warnings = []
    pixels = draw(mapped(tmp_path, color_map(texCoord=1), quadrant_png()), warnings=warnings)
    assert colors(pixels) == {(255, 255, 255)}
    (warning,) = warnings
    assert "lacks uv set 1" in warning


def test_a_missing_file_that_serves_several_maps_gets_one_warning(tmp_path):
    warnings = []
    lines = "Kd 0 0 0\nKe 1 0 0\nmap_d a.png\nmap_Ke a.png\nbump a.png"
    assert draw(obj_square(tmp_path, lines), warnings=warnings)[60, 80].tolist() == [0, 0, 0, 255]
    assert len(warnings) == 1
