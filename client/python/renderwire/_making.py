"""The part of a client that creates things."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

from numpy.typing import ArrayLike

from . import _arrays, _native
from . import fields as f
from ._keywords import given, spelled_out
from ._nodes import Camera, Light, Node, NodeSet
from ._paths import existing
from ._resources import (
    ATTRIBUTES,
    Buffer,
    Clip,
    Instances,
    Lod,
    Mesh,
    Prefab,
    Shader,
    Skin,
    Text,
    Texture,
    mesh_arrays,
)
from ._session import Session
from .errors import BadArgumentError

if TYPE_CHECKING:
    from ._aliases import FilePath

UP_AXES = (None, "y", "z")

loading = threading.Lock()  # assimp keeps its last error in a global


class Maker(Session):
    def _create(self, kind: str, fields: Mapping[str, Any], /, **more: object) -> int:
        id: int = self._send(f"{kind}.create", {**fields, **more})
        self._has_changed = True
        return id

    # ---- Nodes ----

    @spelled_out
    def node(
        self,
        mesh: Mesh | None = None,
        *,
        prefab: Prefab | None = None,
        **fields: Unpack[f.NodeFields],
    ) -> Node:
        """Creates a node, which may show a mesh, or hold a copy of a prefab."""
        return Node(self, self._create("node", fields, mesh=mesh, prefab=prefab))

    def node_set(self, nodes: Iterable[Node]) -> NodeSet:
        """Gathers nodes, so that one call can move them all."""
        return NodeSet(self, nodes)

    @spelled_out
    def draw(self, mesh: Mesh | None = None, **fields: Unpack[f.DrawFields]) -> None:
        """Shows a mesh for one frame: from the next commit until the one after it."""
        self._send("draw", {"mesh": mesh, **fields})

    @spelled_out
    def camera(self, **fields: Unpack[f.CameraFields]) -> Camera:
        """Creates a camera."""
        return Camera(self, self._create("camera", fields))

    @spelled_out
    def light(self, kind: f.LightKind = "directional", **fields: Unpack[f.LightFields]) -> Light:
        """Creates a light. A world with none has a headlight."""
        return Light(self, self._create("light", fields, kind=kind))

    @spelled_out
    def instances(self, **fields: Unpack[f.InstancesFields]) -> Instances:
        """Creates an instance set. `node(mesh, instances=...)` draws the mesh at each."""
        return Instances(self, self._create("instances", fields))

    @spelled_out
    def lod(self, levels: Sequence[f.Level] = (), **fields: Unpack[f.LodFields]) -> Lod:
        """Creates levels of detail, from fine to coarse."""
        return Lod(self, self._create("lod", fields, levels=levels))

    # ---- Meshes ----

    @spelled_out
    def shape(self, shape: f.Shape, **fields: Unpack[f.ShapeFields]) -> Mesh:
        """Creates a built-in mesh: centred, with its axis along Z."""
        return Mesh(self, self._create("mesh", fields, shape=shape))

    def mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        scalars: ArrayLike | None = None,
        primitive: f.Primitive | None = None,
        dynamic: bool = False,
    ) -> Mesh:
        """Creates a mesh from arrays.

        vertices: (N, 3), in metres.
        faces: (M, 3) for triangles, counter-clockwise, or (M, 2) for lines, or flat indices.
            Without them, the vertices are used in order.
        normals: (N, 3). Without them, triangles are lit flat.
        colors: (N, 3) or (N, 4).
        uv: (N, 2), with (0, 0) at the top left of a texture.
        scalars: (N,), for the skin's colour map.
        primitive: Such as "points" or "line_strip"; otherwise as `faces` suggests, or triangles.
        dynamic: A hint that `Mesh.replace` will be called often.
        """
        arrays = mesh_arrays(
            vertices=vertices, faces=faces, normals=normals, colors=colors, uv=uv, scalars=scalars
        )
        buffers = {
            key: self.buffer(array, kind="index" if key == "faces" else "vertex", dynamic=dynamic)
            for key, array in arrays.items()
        }
        attributes = {
            name: {"buffer": buffers[key], "format": format}
            for key, (name, format) in ATTRIBUTES.items()
            if key in buffers
        }
        fields: dict[str, object] = {"vertices": attributes, "primitive": primitive}
        if "faces" in buffers:
            fields["indices"] = {"buffer": buffers["faces"], "format": "u32"}
            fields["primitive"] = primitive or ("lines" if arrays["faces"].shape[1] == 2 else None)
        try:
            return Mesh(self, self._create("mesh", fields), buffers)
        except BadArgumentError:
            for buffer in buffers.values():
                buffer.destroy()
            raise

    @spelled_out
    def buffer(self, data: ArrayLike | None = None, **fields: Unpack[f.BufferFields]) -> Buffer:
        """Creates a buffer for `mesh_from_buffers`, from bytes or an array."""
        return Buffer(self, self._create("buffer", fields, data=data))

    @spelled_out
    def mesh_from_buffers(self, vertices: f.Vertices, **fields: Unpack[f.MeshFields]) -> Mesh:
        """Creates a mesh with any layout: shared, interleaved, skinned or morphing."""
        return Mesh(self, self._create("mesh", fields, vertices=vertices))

    @spelled_out
    def text(self, text: str, **fields: Unpack[f.TextFields]) -> Text:
        """Creates a label. It is a mesh: show it with `node` or `draw`."""
        return Text(self, self._create("text", fields, text=text))

    @spelled_out
    def colorbar(self, colormap: f.Colormap, **fields: Unpack[f.ColorbarFields]) -> Mesh:
        """Creates a colour map's legend. Its node's X and Y, from 0 to 1, place it on screen."""
        return Mesh(self, self._create("colorbar", fields, colormap=colormap))

    # ---- Appearance ----

    @spelled_out
    def texture(
        self, source: FilePath | ArrayLike | None = None, **fields: Unpack[f.TextureFields]
    ) -> Texture:
        """Creates a texture from an image file or an array, the top row first.

        An array is (height, width) or (height, width, 1 to 4). One float to a pixel is a scalar,
        for the skin's colour map. Packed bytes, or no source, need `width` and `height`.
        """
        found: dict[str, Any]
        if isinstance(source, str | os.PathLike):
            found = _native.load_image(existing(source))
        elif source is None or isinstance(source, bytes | bytearray):
            found = {"data": source}
        else:
            found = _arrays.texels(source, fields.get("format"))
        found |= given(**fields)
        if "width" not in found or "height" not in found:
            raise BadArgumentError("a texture needs a file, an array, or a width and a height")
        return Texture(self, self._create("texture", found), found)

    @spelled_out
    def skin(self, texture: Texture | None = None, **fields: Unpack[f.SkinFields]) -> Skin:
        """Creates a material. `texture` is short for a first stage with that texture."""
        if texture is not None:
            fields["stages"] = [{"texture": texture}, *(fields.get("stages") or ())]
        return Skin(self, self._create("skin", fields))

    @spelled_out
    def shader(self, **fields: Unpack[f.ShaderFields]) -> Shader:
        """Compiles custom shading. The server must allow it."""
        return Shader(self, self._create("shader", fields))

    @spelled_out
    def set_wind(self, **fields: Unpack[f.WindFields]) -> None:
        """Changes the world's wind, which bends skins that have `sway`."""
        self._send("wind.update", dict(fields))

    # ---- Models ----

    @spelled_out
    def load(
        self,
        path: FilePath,
        *,
        up: Literal["y", "z"] | None = None,
        unit: float | None = None,
        package_path: Iterable[FilePath] = (),
        collision: bool = False,
        ticks_per_second: float | None = None,
        **fields: Unpack[f.NodeFields],
    ) -> Node:
        """Reads a model file and places it once. The options are those of `prefab`."""
        with self._prefab(path, up, unit, package_path, collision, ticks_per_second) as prefab:
            return self.node(prefab=prefab, **fields)

    def prefab(
        self,
        source: FilePath | bytes,
        *,
        up: Literal["y", "z"] | None = None,
        unit: float | None = None,
        package_path: Iterable[FilePath] = (),
        collision: bool = False,
        ticks_per_second: float | None = None,
    ) -> Prefab:
        """Uploads a model once, for `node(prefab=...)` to place many times.

        source: A glTF, OBJ, STL, PLY, COLLADA, FBX, .x or URDF file, or the bytes that
            `renderwire convert` writes. Lesser faults, such as a missing texture, are warnings.
        up: Which of the file's axes points up, if not its format's usual one. It becomes Z.
        unit: Metres to one of the file's units.
        package_path: For URDF: folders that hold the packages of `package://` paths.
        collision: For URDF: show the collision shapes in place of the visual ones.
        ticks_per_second: For a .x file that does not say.
        """
        return self._prefab(source, up, unit, package_path, collision, ticks_per_second)

    def _prefab(
        self,
        source: FilePath | bytes,
        up: str | None,
        unit: float | None,
        package_path: Iterable[FilePath],
        collision: bool,
        ticks_per_second: float | None,
    ) -> Prefab:
        """One call below `load` and `prefab` alike, so that warnings name their caller's line."""
        if isinstance(source, bytes):
            if up or unit or package_path or collision or ticks_per_second:
                raise _arrays.refusal("source", source, "a path, if options for reading are given")
            return Prefab(self, self._create("prefab", {"data": source}))
        if up not in UP_AXES:
            raise _arrays.refusal("up", up, "'y' or 'z'")
        folders = [package_path] if isinstance(package_path, str | os.PathLike) else package_path
        faults: list[str] = []
        with loading:
            model = _native.load_model(
                existing(source),
                UP_AXES.index(up),
                unit or 0,
                ticks_per_second or 0,
                ":".join(os.fspath(folder) for folder in folders) or None,
                collision,
                faults,
            )
        for fault in faults:
            warnings.warn(fault, stacklevel=3)
        return Prefab(self, self._connection.upload(model))

    @spelled_out
    def clip(self, channels: Sequence[f.Channel], **fields: Unpack[f.ClipFields]) -> Clip:
        """Creates an animation clip, for `Node.play`."""
        return Clip(self, self._create("clip", fields, channels=channels))
