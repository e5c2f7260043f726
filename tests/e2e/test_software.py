"""A software renderer is given only the triangles that may show, and no pixel may tell."""

import contextlib

import numpy as np
import pytest

from harness import WITH_NORMAL, Server, f32, u8, u32
from jumble import CUBE_FACES, SEE_THROUGH_SKINS, SQUARE_FACES, SWAYING_SKINS, Jumble, hills, tiles
from scenes import OVERHEAD, add_mesh, add_texture, assert_same

NODE, SET, SKIN, TEXTURE, MESH, FIRST_NODE = 1, 2, 3, 4, 100, 1000
ASLANT = {"position": [2, -6, 4], "target": [0, 0, 0]}


@pytest.fixture(scope="module")
def servers():
    with Server("--draw-path", "auto") as fast, Server("--draw-path", "plain") as plain:
        with fast.connect(private=True) as client:
            if "llvmpipe" not in client.welcome["device"]:
                pytest.skip("this machine draws on a GPU")
        yield fast, plain


class Both:
    """Says the same to a server on the fast path and one on the plain path."""

    def __init__(self, clients):
        self.clients = clients

    def send(self, command, /, **fields):
        for client in self.clients:
            client.send(command, **fields)

    def commit(self, **fields):
        for client in self.clients:
            client.commit(**fields)

    def compare(self, least_shown=300, **fields):
        """Returns the fast path's statistics."""
        shot = {"camera": ASLANT, "width": 160, "height": 120, "planes": WITH_NORMAL} | fields
        fast, plain = (client.render(**shot) for client in self.clients)
        assert np.isfinite(plain.depth).sum() >= least_shown, "the test shows too little"
        assert_same(fast, plain)
        assert plain.stats["triangles_spared"] == 0
        for name in ["draw_calls", "triangles", "objects_drawn"]:
            assert fast.stats[name] == plain.stats[name]
        return fast.stats

    def share_spared(self, **fields):
        self.commit(time=0.4)
        stats = self.compare(**fields)
        return stats["triangles_spared"] / stats["triangles"]


@pytest.fixture
def both(servers):
    with contextlib.ExitStack() as clients:
        yield Both([clients.enter_context(server.connect(private=True)) for server in servers])


def scattered(count, size):
    """Columns for things of many sizes, of which half mirror and some are out of view."""
    dice = np.random.default_rng(count)
    sizes = size * dice.uniform(0.05, 1, (count, 1)) ** 2 * dice.choice([-1, 1], (count, 3))
    return {
        "position": dice.uniform([-6, -5, -1], [6, 5, 1], (count, 3)),
        "rotation_xyzw": dice.normal(size=(count, 4)),
        "scale": sizes,
    }


def add_set(both, faces, floats, node=None, **columns):
    add_mesh(both, MESH, {"position": faces})
    colors = np.random.default_rng(0).integers(0, 256, (len(floats["position"]), 4))
    floats = {name: f32(values) for name, values in floats.items()}
    both.send("instances.create", id=SET, color=u8(colors | [0, 0, 0, 255]), **floats, **columns)
    both.send("node.create", id=NODE, mesh=MESH, instances=SET, **node or {})


@pytest.mark.parametrize(
    "options",
    [{}, {"aligned": True}, {"weather": True, "skins": SEE_THROUGH_SKINS[:3] + SWAYING_SKINS[:1]}],
    ids=["solid", "with ties in depth", "with shadows, wind and blending"],
)
def test_a_random_scene_looks_as_on_the_plain_path(both, options):
    jumble, spared = Jumble(both, 3, **options), 0
    for _ in range(5):
        jumble.add_set(150, 0.5)
    for _ in range(4):
        jumble.edit()
        spared += both.compare(0, **jumble.view().request, culling="frustum")["triangles_spared"]
    assert spared > 1000


def test_what_faces_away_or_misses_every_pixel_is_counted(both):
    """Pixels are 0.1 m wide. Squares of 0.02 m lie on their centres, or else on their corners."""
    corners = np.array([[x, y, 0] for x, y in np.ndindex(20, 20)]) / 10
    on_centres = corners + np.array([0.055, 0.05, 0])
    places = np.r_[on_centres, corners, on_centres[:100]]
    turns = [[0, 0, 0, 1]] * 800 + [[1, 0, 0, 0]] * 100
    add_set(both, SQUARE_FACES * 0.02, {"position": places, "rotation_xyzw": turns})
    both.commit()
    stats = both.compare(400, camera=OVERHEAD, width=80, height=80, culling="none")
    assert stats["triangles_spared"] == 400 + 2 * 400 + 2 * 100


@pytest.mark.parametrize("samples", [1, 4])
def test_a_swarm_that_takes_many_helpings_keeps_every_pixel(both, samples):
    count = 12_000
    dice = np.random.default_rng(1)
    flags = {"visible": u8(dice.random(count) < 0.9), "label": u32(dice.integers(0, 9, count))}
    faces = np.r_[CUBE_FACES, CUBE_FACES[:7] * 1.1]
    add_set(both, faces, scattered(count, 0.3), {"scale": [1, -1.2, 0.8]}, **flags)
    assert both.share_spared(samples=samples, culling="none") > 0.5


def test_nodes_keep_their_colours_and_labels(both):
    both.send("mesh.create", id=MESH, shape="sphere", segments=6)
    for id, pose in enumerate(zip(*scattered(300, 1).values(), strict=True), FIRST_NODE):
        position, turn, scale = (each.tolist() for each in pose)
        fields = {"position": position, "rotation_xyzw": turn, "scale": scale}
        both.send("node.create", id=id, mesh=MESH, color=[id % 7 / 7, 0.5, 1], **fields)
    assert both.share_spared() > 0.5


@pytest.mark.parametrize(("segments", "count"), [(32, 200), (300, 3)])
def test_dense_meshes_keep_every_pixel(both, segments, count):
    both.send("mesh.create", id=MESH, shape="sphere", segments=segments)
    places = np.random.default_rng(2).uniform(-2, 2, (count, 3))
    both.send("instances.create", id=SET, position=f32(places))
    both.send("node.create", id=NODE, mesh=MESH, instances=SET)
    assert both.share_spared() > 0.7


def test_edges_and_corners_on_pixel_centres_fall_as_on_the_plain_path(both):
    add_mesh(both, MESH, {"position": tiles(40) * 2, "color": hills(40) + 0.5})
    both.send("node.create", id=NODE, mesh=MESH)
    assert both.share_spared(camera=OVERHEAD, width=80, height=80) > 0.1


def test_instances_far_from_their_nodes_origin_keep_their_rounding(both):
    floats = scattered(5000, 0.3)
    floats["position"] += 3000
    add_set(both, CUBE_FACES, floats, {"position": [-3000] * 3})
    assert both.share_spared() > 0.2


def test_faces_that_are_flat_not_finite_or_behind_the_camera_change_nothing(both):
    faces = np.r_[CUBE_FACES, CUBE_FACES[:2] * [np.nan, 1, 1], CUBE_FACES[:2] * 0]
    floats = scattered(500, 3)
    floats["scale"][::5, 2] = 0
    add_set(both, faces, floats)
    camera = {"position": [0, 0, 0], "target": [1, 1, 0], "near": 0.01}
    assert both.share_spared(camera=camera, culling="none") > 0.2


@pytest.mark.parametrize("uv_sets", [2, 3])
def test_textures_and_scalars_follow_their_instances(both, uv_sets):
    dice = np.random.default_rng(4)
    uvs = {f"uv{i}": dice.random((12, 3, 2)) for i in range(uv_sets)}
    add_mesh(both, MESH, {"position": CUBE_FACES} | uvs)
    add_texture(both, TEXTURE, dice.integers(128, 256, (8, 8, 4)))
    stages = [{"texture": TEXTURE, "mode": "dark", "uv": i} for i in range(uv_sets)]
    both.send("skin.create", id=SKIN, stages=stages, colormap={"palette": "turbo"})
    floats = scattered(500, 1) | {"uv_offset": dice.random((500, 2)), "scalar": dice.random(500)}
    both.send("instances.create", id=SET, **{name: f32(each) for name, each in floats.items()})
    both.send("node.create", id=NODE, mesh=MESH, skin=SKIN, instances=SET)
    assert (both.share_spared() > 0.4) == (uv_sets == 2)


@pytest.mark.parametrize("faces", [SQUARE_FACES, CUBE_FACES], ids=["merged", "drawn as listed"])
def test_nothing_that_sways_is_left_out(both, faces):
    both.send("wind.update", strength=2)
    both.send("skin.create", id=SKIN, sway=5)
    floats = scattered(3000, 0.5) | {"parameters": np.random.default_rng(5).random((3000, 4))}
    add_set(both, faces + np.array([0, 0, 1]), floats, {"skin": SKIN})
    assert both.share_spared() == 0
