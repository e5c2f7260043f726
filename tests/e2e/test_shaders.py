"""Custom GLSL: what its two functions are given, what they change, and how they fail."""

import re

import numpy as np
import pytest

from harness import ROOT, Server, f32, u32
from scenes import (
    BLACK,
    CORNER_UVS,
    CORNERS,
    GREEN,
    RED,
    WHITE,
    add_mesh,
    add_square,
    add_texture,
    assert_near,
    assert_plane,
    assert_squares,
    at,
    brief,
    enlarged,
    furnish,
    look,
    rectangle,
    show,
    square,
)

NODE, SKIN, SHADER, SET, TEXTURE, LIGHT, MESH = 1, 2, 3, 4, 5, 6, 10


@pytest.fixture(scope="module")
def server():
    with Server("--allow-shaders") as running:
        yield running


def vertex(body):
    return {"vertex": f"void vertex(inout Vertex v) {{ {body} }}"}


def surface(body):
    return {"surface": f"void surface(inout Surface s) {{ {body} }}"}


def add_skin(client, shader, **skin):
    client.send("shader.create", id=SHADER, **shader)
    client.send("skin.create", id=SKIN, shader=SHADER, **{"lit": False} | skin)


def add_mapped_square(client, **node):
    add_mesh(client, MESH, {"position": CORNERS, "uv0": CORNER_UVS}, primitive="triangle_fan")
    add_square(client, NODE, mesh=MESH, skin=SKIN, **node)


def complaint(client, **shader):
    client.send("shader.create", id=SHADER, **shader)
    errors = client.commit_errors()
    assert brief(errors) == [("renderer", "shader.create", SHADER)]
    return errors[0]["message"]


def test_a_vertex_function_moves_vertices_in_the_mesh_s_frame(scene):
    add_skin(scene, vertex("v.position.x += 1.0;") | {"reach": 1})
    add_square(scene, NODE, skin=SKIN, scale=2, rotation_xyzw=[0, 0, 1, 1])
    assert_plane(show(scene).label, [(NODE, square(0, 2, side=2))])


def test_reach_keeps_what_a_shader_moves_into_view_from_being_culled(scene):
    add_skin(scene, vertex("v.position.x -= 20.0;") | {"reach": 20})
    add_square(scene, NODE, 21, skin=SKIN)
    assert_squares(show(scene), {NODE: (1, 0)})


def test_a_vertex_function_is_given_the_vertex_colour_and_may_change_it(scene):
    add_skin(scene, vertex("v.color.rgb = v.color.gbr;"), color=[1, 0.5, 1])
    add_mesh(
        scene, MESH, {"position": CORNERS, "color": [[0, 0.2, 0.8]] * 4}, primitive="triangle_fan"
    )
    add_square(scene, NODE, mesh=MESH, skin=SKIN)
    assert_near(show(scene).color[square()], [51, 102, 0, 255])


def test_stages_use_the_uv_that_a_vertex_function_leaves(scene):
    add_texture(scene, TEXTURE, [[RED, GREEN]])
    stage = {"texture": TEXTURE, "filter": "nearest"}
    add_skin(scene, vertex("v.uv.x = 1.0 - v.uv.x;"), stages=[stage])
    add_mapped_square(scene, scale=8)
    np.testing.assert_array_equal(show(scene).color, enlarged([[GREEN, RED]]))


def test_a_surface_function_is_given_the_position_in_the_mesh_and_the_uv(scene):
    add_skin(scene, surface("s.color = vec4(s.position.xy + 0.5, s.uv.y, 1.0);"))
    add_mapped_square(scene, scale=8)
    right, down = np.meshgrid(*[(np.arange(80) + 0.5) / 80] * 2)
    assert_near(show(scene).color[..., :3], 255 * np.stack([right, 1 - down, down], axis=-1))


def test_a_surface_function_comes_after_the_stages(scene):
    add_texture(scene, TEXTURE, [[[200, 100, 50, 255]]])
    add_skin(scene, surface("s.color.rgb = 1.0 - s.color.rgb;"), stages=[{"texture": TEXTURE}])
    add_mapped_square(scene)
    assert_near(show(scene).color[square()], [55, 155, 205, 255])


def test_the_normal_and_the_emissive_colour_of_a_surface_function_are_lit(scene):
    add_skin(scene, surface("s.normal = vec3(3, 0, 4); s.emissive.b = 0.4;"), lit=True)
    scene.send("light.create", id=LIGHT, direction=[-1, 0, 0], color=[1, 0, 0], shadows=False)
    add_square(scene, NODE, skin=SKIN)
    red = 1.055 * 0.6 ** (1 / 2.4) - 0.055
    assert_near(show(scene).color[square()], [255 * red, 0, 102, 255])


@pytest.mark.parametrize("planes", [["label"], ["color", "label"]])
@pytest.mark.parametrize(
    ("how", "blend"),
    [("s.color.a = 0.0", "cutout"), ("discard", "opaque")],
    ids=["alpha", "discard"],
)
def test_what_a_surface_function_leaves_out_is_gone_from_every_plane(scene, how, blend, planes):
    add_skin(scene, surface(f"if (s.position.x < 0.0) {how};"), blend=blend)
    add_square(scene, NODE, skin=SKIN, scale=2)
    assert_plane(show(scene, planes=planes).label, [(NODE, rectangle(0, -1, 1, 1))])


def test_a_shadow_follows_both_functions(scene):
    shader = vertex("v.position.y += 1.0;") | surface("if (s.position.x < 0.0) discard;")
    add_skin(scene, shader | {"reach": 1})
    add_square(scene, NODE, -2, 0, 2, skin=SKIN, scale=2)
    add_square(scene, 20, skin=None, scale=8)
    scene.send("light.create", id=LIGHT, direction=[1, 0, -1])
    red = show(scene).color[..., 0]
    assert red[at(0.5, 2)] == 0
    assert min(red[at(-0.5, 2)], red[at(0.5, 0)]) > 200


def test_time_is_the_owner_s_clock(scene):
    add_skin(scene, vertex("v.position.x += time;") | surface("s.color.g = time / 5.0;"))
    add_square(scene, NODE, skin=SKIN)
    for time in (2, 1):
        scene.commit(time=time)
        assert_plane(look(scene).color, [([255, 51 * time, 255, 255], square(time))], BLACK)


def test_both_functions_read_an_instance_s_parameters_which_are_zeros_for_a_node(scene):
    shader = vertex("v.position.xy += parameters.xy;") | surface("s.color.rg -= parameters.zw;")
    add_skin(scene, shader | {"reach": 3})
    scene.send("instances.create", id=SET, count=2, parameters=f32([[2, 0, 1, 0], [0, -2, 0, 1]]))
    add_square(scene, NODE, skin=SKIN, instances=SET)
    add_square(scene, 20, skin=SKIN)
    regions = [([0, 255, 255, 255], square(2, 0)), ([255, 0, 255, 255], square(0, -2))]
    assert_plane(show(scene).color, [*regions, (WHITE, square())], BLACK)


def test_uniforms_have_defaults_and_each_skin_has_its_own_values(scene):
    uniforms = [
        {"name": "gain", "type": "float", "value": 1},
        {"name": "paint", "type": "vec3", "value": [1, 0.4, 0]},
        {"name": "shift", "type": "vec2", "value": [-1, 0]},
    ]
    shader = vertex("v.position.xy += shift;") | surface("s.color.rgb = paint * gain;")
    add_skin(scene, shader | {"uniforms": uniforms, "reach": 2})
    values = [{"name": "shift", "value": [1, 1]}]
    scene.send("skin.create", id=21, shader=SHADER, lit=False, uniforms=values)
    add_square(scene, NODE, skin=SKIN)
    add_square(scene, 20, skin=21)
    scene.commit()
    scene.send("skin.update", id=21, uniforms=[{"name": "gain", "value": 0.6}])
    regions = [([255, 102, 0, 255], square(-1, 0)), ([153, 61, 0, 255], square(1, 1))]
    assert_plane(show(scene).color, regions, BLACK)


def test_a_shader_may_use_ordinary_names_for_its_own_things(scene):
    names = ["color", "normal", "position", "depth", "tint", "projection", "a", "length", "LIGHTS"]
    code = f"""
        #define rgb bgr
        float transform(float x) {{ return x / {len(names)}.0; }}
        void surface(inout Surface s) {{
            s.color.rgb = vec3(0, 0, transform({" + ".join(names)}));
        }}
    """
    uniforms = [{"name": name, "type": "float", "value": 1} for name in names]
    add_skin(scene, {"surface": code, "uniforms": uniforms}, lit=True)
    add_square(scene, NODE, skin=SKIN)
    assert_near(show(scene).color[square()], RED)


def test_wide_points_take_a_shader_too(scene):
    add_skin(scene, vertex("v.position.x += 1.0;") | surface("s.color.rb = vec2(0);"), size=10)
    add_mesh(scene, MESH, {"position": [[0, 2, 0]]}, primitive="points")
    add_square(scene, NODE, mesh=MESH, skin=SKIN)
    assert_plane(show(scene).color, [(GREEN, square(1, 2))], BLACK)


def test_shaders_do_not_get_each_other_s_programs_when_they_come_and_go(scene):
    for channel, color in zip("rgr", [RED, GREEN, RED], strict=True):
        add_skin(scene, surface(f"s.color.rgb = vec3(0); s.color.{channel} = 1.0;"))
        add_square(scene, NODE, skin=SKIN)
        scene.send("destroy", id=SHADER)
        assert_plane(show(scene).color, [(color, square())], BLACK)
        scene.send("destroy", id=NODE)
        scene.send("destroy", id=SKIN)


@pytest.mark.parametrize(("function", "argument"), [("vertex", "Vertex"), ("surface", "Surface")])
def test_the_error_is_the_compiler_s_log_with_the_client_s_line_numbers(scene, function, argument):
    code = f"void {function}(inout {argument} it) {{\n\n    it.color.r = misspelt;\n}}"
    message = complaint(scene, **{function: code}, uniforms=[{"name": "unused", "type": "vec2"}])
    assert message.startswith(function)
    assert "misspelt" in message
    assert re.search(r"\b0[:(]3\b", message)


def test_code_without_its_function_is_refused_and_the_id_stays_free(scene):
    assert "surface" in complaint(scene, surface="void shade(inout Surface s) {}")
    add_skin(scene, surface("s.color.gb = vec2(0);"))
    add_square(scene, NODE, skin=SKIN)
    assert_plane(show(scene).color, [(RED, square())], BLACK)


def test_the_largest_real_is_still_accepted_as_the_float_that_a_keyframe_gives_back(scene):
    kept = float(np.float32(1e30))
    assert kept > 1e30
    shader = surface("") | {"uniforms": [{"name": "gain", "type": "vec2"}]}
    add_skin(scene, shader, uniforms=[{"name": "gain", "value": [kept, -kept]}], sway=kept)
    scene.send("node.create", id=NODE)
    scene.send("node.poses", ids=u32([NODE]), position_f64=np.array([kept, 0, 0]).tobytes())
    assert scene.commit_errors() == []


def test_a_skin_cannot_set_a_uniform_that_its_shader_lacks(scene):
    add_skin(scene, surface(""), uniforms=[{"name": "speed", "value": 1}])
    errors = scene.commit_errors()
    assert brief(errors) == [("bad_argument", "skin.create", SKIN)]
    assert "speed" in errors[0]["message"]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [([], "denied"), (["--allow-shaders", "--renderer", "null"], "unsupported")],
)
def test_shaders_need_the_server_s_leave_and_a_renderer_that_has_them(arguments, code):
    with Server(*arguments) as other, other.connect() as client:
        client.send("shader.create", id=SHADER, **surface(""))
        assert brief(client.commit_errors()) == [(code, "shader.create", SHADER)]


@pytest.mark.conformance
def test_custom_shading_is_drawn_if_hello_lists_it_and_is_otherwise_unsupported(scene):
    scene.send("shader.create", id=SHADER, **surface("s.color.gb = vec2(0);"))
    capable = "shaders" in scene.welcome["capabilities"]
    declined = [("unsupported", "shader.create", SHADER)]
    assert brief(scene.commit_errors()) == ([] if capable else declined)
    scene.send("skin.create", id=SKIN, lit=False, shader=SHADER if capable else None)
    add_square(scene, NODE, skin=SKIN)
    assert_plane(show(scene).color, [(RED if capable else WHITE, square())], BLACK)


def test_the_manual_s_example_draws_stripes(client):
    ripple, stripes = re.findall(
        r"```glsl\n(.*?)```", (ROOT / "docs/shaders.md").read_text(), re.S
    )[:2]
    uniforms = [
        {"name": "height", "type": "float", "value": 0.1},
        {"name": "ink", "type": "vec3", "value": [1, 0, 0]},
    ]
    add_skin(furnish(client), {"vertex": ripple, "surface": stripes, "uniforms": uniforms})
    add_mapped_square(client, scale=4)
    picture = show(client)
    assert np.unique(picture.color[picture.label == NODE], axis=0).tolist() == [RED, WHITE]
