"""A seeded random scene, kept both in a server and as plain arrays that brute force can read."""

from dataclasses import dataclass

import numpy as np

from harness import NO_INSTANCE, f32, f64, u8, u32
from reference import Pinhole, box_around, corners, moved, quaternion, transform, unit
from scenes import CORNERS, TWO_TRIANGLES, add_mesh, add_texture

SQUARE_FACES = CORNERS[TWO_TRIANGLES]
SIDES = [([1, 0, 0], turn) for turn in [0, 90, 180, 270]] + [([0, 1, 0], 90), ([0, 1, 0], 270)]
CUBE_FACES = np.concatenate(
    [moved(transform([0, 0, 0], *side), SQUARE_FACES + np.array([0, 0, 0.5])) for side in SIDES]
).round(3)


def tiles(side, keep=lambda x, y: True):
    """A one-metre square made of side x side smaller ones."""
    centres = (np.arange(side) + 0.5) / side - 0.5
    places = [[centres[x], centres[y], 0] for x, y in np.ndindex(side, side) if keep(x, y)]
    return np.concatenate([SQUARE_FACES / side + place for place in places])


def hills(side):
    faces = tiles(side)
    faces[..., 2] = 0.2 * np.sin(9 * faces[..., 0]) * np.cos(7 * faces[..., 1])
    return faces


SCATTER = np.random.default_rng(0).uniform(-0.5, 0.5, (8, 3, 3))
SHAPES = [
    ("triangles", CUBE_FACES),
    ("triangles", SQUARE_FACES),
    ("triangles", CUBE_FACES[:, ::-1]),  # inside out
    ("triangles", CUBE_FACES[:8]),  # a tube
    ("triangles", tiles(3, lambda x, y: (x, y) != (1, 1))),  # a wall with a window
    ("triangles", np.concatenate([CUBE_FACES * [0.3, 1, 1] + [x, 0, 0] for x in [-0.2, 0.2]])),
    ("triangles", hills(6) + np.array([0.3, 0, 0.2])),
    ("triangles", SCATTER),
    ("lines", SCATTER),
    ("points", SCATTER),
]
FIRST_MESH, FIRST_SKIN, FIRST_SET, LOD, HOLES, FIRST_LIGHT = range(100_000, 700_000, 100_000)
SOLID_SKINS = [{}, {"lit": False}, {"cull": "none"}, {"cull": "front"}]
GHOST_SKINS = [{"depth_test": False}, {"depth_write": False}]
SEE_THROUGH_SKINS = [
    {"blend": "alpha", "color": [1, 1, 1, 0.5], "cull": "none"},
    {"blend": "additive", "color": [1, 1, 1, 0.3]},
    {"blend": "cutout", "stages": [{"texture": HOLES, "filter": "nearest"}]},
    {"wireframe": True},
]
WIDE_SKINS = [{"size": 9}, {"size": 0.8, "size_unit": "metres"}]
SWAYING_SKINS = [{"sway": 1}, {"sway": 20}]
MARGIN = 1e-3  # for single precision in the server's boxes


@dataclass
class Thing:
    """A node or an instance that is shown, relative to the jumble's centre."""

    id: int
    instance: int
    layers: int
    points: np.ndarray
    triangles: np.ndarray
    tight_box: np.ndarray  # around the mesh's box, transformed in one step
    box: np.ndarray  # the same for a node; for an instance, transformed in two


class Jumble:
    """Some big things and many small ones, in a hierarchy, within about 10 m of `centre`.

    `aligned` keeps things to a grid, so that faces coincide and depths tie. `skins` join the solid
    ones. `lod` gives some things levels of detail. `weather` adds lights, shadows and wind.
    """

    def __init__(
        self, client, seed, centre=(0, 0, 0), aligned=False, skins=(), lod=False, weather=False
    ):
        self.client, self.dice = client, np.random.default_rng(seed)
        self.centre, self.aligned, self.lod = np.array(centre, float), aligned, lod
        self.skins = [*SOLID_SKINS * 2, *skins]
        self.meshes, self.sets = {}, {}
        self.nodes = {1: {"parent": None, "local": np.eye(4), "visible": True, "layers": 1}}
        self.last_id = 1
        for mesh, (primitive, faces) in zip(self.mesh_ids(), SHAPES, strict=True):
            add_mesh(client, mesh, {"position": faces, "uv0": faces[..., :2]}, primitive=primitive)
            self.meshes[mesh] = (primitive, faces)
        add_texture(client, HOLES, np.eye(2)[..., None].repeat(4, axis=-1) * 255)
        for skin, fields in enumerate(self.skins, FIRST_SKIN):
            client.send("skin.create", id=skin, **fields)
        levels = [{"distance": 9, "mesh": self.mesh_ids()[4]}, {"distance": 14, "keep": 0.5}]
        client.send("lod.create", id=LOD, levels=levels, max_distance=22)
        client.send("node.create", id=1, position=self.centre.tolist())
        for size in [9] * 6 + [0.7] * 90:
            self.add_node(size)
        for count, size in [(200, 0.4), (70, 0.6), (4, 6)]:
            self.add_set(count, size)
        if weather:
            self.add_weather()
        client.commit(time=0.4)

    @staticmethod
    def mesh_ids():
        return range(FIRST_MESH, FIRST_MESH + 3 * len(SHAPES), 3)

    def chance(self, probability):
        return bool(self.dice.random() < probability)

    def one_of(self, choices):
        choices = list(choices)
        return choices[self.dice.integers(len(choices))]

    def place(self, reach=9):
        place = self.dice.uniform(-reach, reach, 3)
        return place.round() if self.aligned else place

    def pose(self, size, reach=9):
        """Arguments for `transform`."""
        scale = size * self.dice.uniform(0.5, 1.5, 3) * self.dice.choice([1, 1, 1, -1], 3)
        if self.aligned:
            axis, degrees = self.one_of(SIDES)
            return self.place(reach), axis, degrees, np.sign(scale) * np.ceil(np.abs(scale))
        return self.place(reach), self.dice.normal(size=3), self.dice.uniform(0, 360), scale

    def sheared(self, pose):
        matrix = transform(*pose)
        if not self.aligned:
            matrix[:3, 0] += self.dice.uniform(-0.5, 0.5) * matrix[:3, 1]
        return matrix

    def add_node(self, size, reach=9, **fields):
        self.last_id += 1
        groups = [id for id, node in self.nodes.items() if "mesh" not in node]
        parent = self.one_of(groups) if size < 2 and self.chance(0.3) else 1
        if size < 2 and not fields and self.chance(0.08):
            size, reach = 1, 2
        else:
            fields["mesh"] = self.one_of(self.mesh_ids()[: 7 if size > 2 else None])
            fields["skin"] = FIRST_SKIN + self.one_of(range(len(self.skins)))
            fields["color"] = self.dice.random(3).tolist()
            fields |= {"lod": LOD} if self.lod and self.chance(0.4) else {}
        fields |= {"parent": parent} | ({"layers": 2} if self.chance(0.15) else {})
        position, axis, degrees, scale = pose = self.pose(size, 5 if size > 2 else reach)
        if self.chance(0.3):
            local = self.sheared(pose)
            placement = {"matrix": local.T.ravel().tolist()}
        else:
            local = transform(*pose)
            placement = {"position": position.tolist(), "scale": scale.tolist()}
            placement["rotation_xyzw"] = quaternion(axis, degrees)
        self.client.send("node.create", id=self.last_id, **fields, **placement)
        self.nodes[self.last_id] = fields | {"local": local, "visible": True}

    def instance_rows(self, count, size, as_matrices):
        """The transforms, and the columns that say the same."""
        poses = [self.pose(size, 5 if size > 2 else 9) for _ in range(count)]
        if as_matrices:
            matrices = np.array([self.sheared(pose) for pose in poses])
            return matrices, {"matrix": f32(matrices[:, :3].transpose(0, 2, 1))}
        return np.array([transform(*pose) for pose in poses]), {
            "position": f32([pose[0] for pose in poses]),
            "rotation_xyzw": f32([quaternion(*pose[1:3]) for pose in poses]),
            "scale": f32([pose[3] for pose in poses]),
        }

    def add_set(self, count, size):
        id, form = FIRST_SET + len(self.sets), (size, self.chance(0.5))
        matrices, columns = self.instance_rows(count, *form)
        colors = u8(self.dice.integers(0, 256, (count, 4)) | [0, 0, 0, 255])
        self.client.send("instances.create", id=id, color=colors, **columns)
        self.sets[id] = {"form": form, "matrices": matrices, "visible": np.ones(count, bool)}
        self.add_node(1, 1, instances=id)

    def add_weather(self):
        lights = [
            {"shadow_resolution": 256, "shadow_distance": self.one_of([None, 15])},
            {"kind": "ambient", "intensity": 0.1},
            {"kind": "point", "intensity": 20, "range": 12},
            {"kind": "spot", "intensity": 40},
        ]
        for id, fields in enumerate(lights, FIRST_LIGHT):
            pose = {"position": self.place().tolist()}
            pose["direction"] = self.dice.normal(size=3).tolist()
            self.client.send("light.create", id=id, parent=1, **pose, **fields)
        self.client.send("wind.update", strength=0.05, direction=self.dice.normal(size=3).tolist())
        for id, held in self.sets.items():
            phases_and_stiffness = self.dice.random((len(held["visible"]), 4)) * [7, 1, 0, 0]
            self.client.send("instances.update", id=id, parameters=f32(phases_and_stiffness))

    def lineage(self, id):
        return [id, *self.lineage(self.nodes[id]["parent"])] if id else []

    def edit(self):
        """Commits a few changes, or so many that an index is better rebuilt than refitted."""
        edits = [self.move] * 5 + [self.hide, self.reparent, self.destroy, self.edit_set]
        edits += [lambda _: self.add_node(self.one_of([0.7] * 9 + [9]))] * 2
        for _ in range(self.one_of([1, 4, 12, 120])):
            self.one_of(edits)(self.one_of(list(self.nodes)[1:]))
        self.reshape()
        self.client.commit()

    def move(self, id):
        node = self.nodes[id]
        near = "mesh" not in node or "instances" in node
        node["local"][:3, 3] = place = self.place(2 if near else 7)
        if self.chance(0.5):
            self.client.send("node.poses", ids=u32([id]), position_f64=f64(place))
        else:
            self.client.send("node.update", id=id, matrix=node["local"].T.ravel().tolist())

    def hide(self, id):
        self.nodes[id]["visible"] = visible = self.chance(0.6)
        self.client.send("node.update", id=id, visible=visible)

    def reparent(self, id):
        groups = [other for other, node in self.nodes.items() if "mesh" not in node]
        parent = self.one_of(other for other in groups if id not in self.lineage(other))
        self.nodes[id]["parent"] = parent
        self.client.send("node.update", id=id, parent=parent)

    def destroy(self, id):
        self.nodes = {key: node for key, node in self.nodes.items() if id not in self.lineage(key)}
        self.client.send("destroy", id=id)

    def edit_set(self, _):
        id, held = self.one_of(self.sets.items())
        if not any(node.get("instances") == id for node in self.nodes.values()):
            self.add_node(1, 1, instances=id)
        count = len(held["visible"])
        index = self.dice.permutation(count)[: self.one_of([1, 3, 40])]
        if count > 50 and len(index) < 40 and self.chance(0.4):
            self.client.send("instances.remove", id=id, index=u32(index))
            for name in ["matrices", "visible"]:
                held[name] = np.delete(held[name], index, axis=0)
            return
        held["visible"][index] = self.dice.random(len(index)) < 0.8
        columns = {}
        if self.chance(0.7):
            held["matrices"][index], columns = self.instance_rows(len(index), *held["form"])
        visible = u8(held["visible"][index])
        self.client.send("instances.update", id=id, index=u32(index), visible=visible, **columns)

    def reshape(self):
        mesh, (primitive, faces) = self.one_of(self.meshes.items())
        faces = faces * self.dice.choice([0.75, 1, 1.25], 3) + self.dice.choice([-0.25, 0.25], 3)
        self.meshes[mesh] = (primitive, faces)
        self.client.send("buffer.update", id=mesh + 1, data=f32(faces))

    def view(self, width=96, height=72):
        """From outside or among the things, towards the middle. Its `origin` is in the world."""
        eye = unit(self.dice.normal(size=3)) * self.dice.uniform(3, 20)
        target, up = self.place(2) + 0.25, self.dice.normal(size=3)
        eye, target = (self.centre + eye).tolist(), (self.centre + target).tolist()
        return Pinhole(eye, target, up.tolist(), self.dice.uniform(25, 100), width, height)

    def world(self, id):
        return self.world(self.nodes[id]["parent"]) @ self.nodes[id]["local"] if id else np.eye(4)

    def things(self):
        """In order of creation, and then of index."""
        things = []
        for id, node in self.nodes.items():
            lineage = [self.nodes[step] for step in self.lineage(id)]
            if "mesh" not in node or not all(step["visible"] for step in lineage):
                continue
            layers = next(step["layers"] for step in lineage if "layers" in step)
            world, (primitive, faces) = self.world(id), self.meshes[node["mesh"]]
            own = corners(box_around(faces.reshape(-1, 3)))
            copies = [(NO_INSTANCE, np.eye(4))]
            if held := self.sets.get(node.get("instances")):
                copies = [(i, held["matrices"][i]) for i in np.flatnonzero(held["visible"])]
            for instance, local in copies:
                points = moved(world @ local, faces)
                triangles = points if primitive == "triangles" else points[:0]
                tight = box_around(moved(world @ local, own))
                loose = box_around(moved(world, corners(box_around(moved(local, own)))))
                points = points.reshape(-1, 3)
                things.append(Thing(id, int(instance), layers, points, triangles, tight, loose))
        return things
