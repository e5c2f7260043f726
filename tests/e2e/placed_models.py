"""Models that are converted, and then placed in a real server."""

import numpy as np

from model_reports import prefab_of
from motion import place_of

PREFAB, COPY, BOUND = 1, 2, 3


def place(client, path, output, **node):
    """Puts a copy of the model beneath the node COPY, in the file's own axes."""
    client.send("prefab.create", id=PREFAB, data=prefab_of(path, output, "--up", "z"))
    client.send("node.create", id=COPY, prefab=PREFAB, **node)
    client.commit()


def from_above(client, centre, height, size=40):
    """A square picture with X to the right and Y up."""
    camera = {"position": [*centre, 100], "target": [*centre, 0], "ortho_height": height}
    planes = ["color", "depth", "label", "normal"]
    return client.render(camera=camera, width=size, height=size, planes=planes)


class Shown:
    """A copy of a model, in the file's own axes."""

    def __init__(self, client, path, folder):
        self.client, self.ids = client, {}
        place(client, path, folder / "prefab")

    def at(self, time, **clip):
        self.client.send("animation.play", id=COPY, time=time, speed=0, loop=False, **clip)
        self.client.commit()
        return self

    def matrix(self, name):
        if name not in self.ids:
            self.ids[name] = BOUND + len(self.ids)
            self.client.send("node.bind", id=self.ids[name], node=COPY, name=name)
            self.client.commit()
        return place_of(self.client, self.ids[name])

    def place(self, name, point=(0, 0, 0)):
        """Where a point of the node's frame is."""
        return (self.matrix(name) @ [*point, 1])[:3]

    def height(self, x, y):
        """The greatest Z of any triangle there, or None."""
        hit = self.client.call("raycast", origin=[x, y, 1000], direction=[0, 0, -1])
        return hit and 1000 - hit["distance"]

    def has_corner(self, x, y, inwards):
        """Whether the outline seen along Z reaches (x, y), from that direction, and no farther."""
        dx, dy = 0.002 * np.array(inwards)
        return self.height(x + dx, y + dy) is not None and self.height(x - dx, y - dy) is None
