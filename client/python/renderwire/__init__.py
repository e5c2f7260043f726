"""The Python client of renderwire, a networked render server.

    import renderwire as rw

    with rw.spawn() as client:
        client.load("duck.glb")
        client.commit()
        picture = client.render(planes=["color", "depth"])

Space is right-handed with Z up, in metres. Changes show at `Client.commit`.
"""

from . import _native, errors, fields, results
from ._client import Client
from ._controls import Control
from ._handle import Handle
from ._nodes import Camera, Light, Node, NodeSet, Placed
from ._pictures import NO_INSTANCE, Picture, Ticket
from ._recordings import Player, RecordedWorld, RecordingEntry, RecordingInfo, recording_info
from ._resources import Buffer, Clip, Instances, Lod, Mesh, Prefab, Shader, Skin, Text, Texture
from ._server import Server
from ._session import LinkStatus, ServerInfo
from ._starting import ConnectOptions, connect, spawn
from .errors import (
    BadArgumentError,
    ConnectionFailedError,
    DeniedError,
    Error,
    IdInUseError,
    LimitError,
    MalformedError,
    MissingFileError,
    OutOfMemoryError,
    OutOfRangeError,
    QueueFullError,
    RendererError,
    SceneLostError,
    TimedOutError,
    UnknownCommandError,
    UnknownIdError,
    UnsupportedError,
)

__version__ = _native.VERSION

__all__ = [
    "NO_INSTANCE",
    "BadArgumentError",
    "Buffer",
    "Camera",
    "Client",
    "Clip",
    "ConnectOptions",
    "ConnectionFailedError",
    "Control",
    "DeniedError",
    "Error",
    "Handle",
    "IdInUseError",
    "Instances",
    "Light",
    "LimitError",
    "LinkStatus",
    "Lod",
    "MalformedError",
    "Mesh",
    "MissingFileError",
    "Node",
    "NodeSet",
    "OutOfMemoryError",
    "OutOfRangeError",
    "Picture",
    "Placed",
    "Player",
    "Prefab",
    "QueueFullError",
    "RecordedWorld",
    "RecordingEntry",
    "RecordingInfo",
    "RendererError",
    "SceneLostError",
    "Server",
    "ServerInfo",
    "Shader",
    "Skin",
    "Text",
    "Texture",
    "Ticket",
    "TimedOutError",
    "UnknownCommandError",
    "UnknownIdError",
    "UnsupportedError",
    "connect",
    "errors",
    "fields",
    "recording_info",
    "results",
    "spawn",
]
