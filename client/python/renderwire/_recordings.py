"""The part of a client that records, and plays recordings."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Self, cast

from . import _arrays, _native, results
from ._paths import existing
from ._pictures import Picture, picture_of
from ._session import Session
from .errors import BadArgumentError

if TYPE_CHECKING:
    from ._aliases import FilePath


@dataclass(frozen=True)
class RecordedWorld:
    name: str
    private: bool
    frames: int
    episodes: int  # one ends where a clock goes back, or a client replaces its namesake


@dataclass(frozen=True)
class RecordingInfo:
    frames: int
    bytes: int
    duration: float  # seconds of wall time
    cut: bool  # it was never finished, and ends with its last whole chunk
    worlds: list[RecordedWorld]


@dataclass(frozen=True)
class RecordingEntry:
    """A commit, a client's removal, a request for a picture, or a jump to another state."""

    kind: Literal["frame", "removal", "render", "jump"]
    frame: int  # the file's frames so far, this one included
    world: str
    episode: int
    client: int  # its number in the recording, for a frame or a render
    name: str  # that client's
    time: float  # that client's clock
    wall_time: float  # seconds since the recording's first entry


def recording_info(path: FilePath) -> RecordingInfo:
    """Says what a recording holds. It needs no server."""
    frames, size, duration, cut, worlds = _native.summarize_recording(existing(path))
    return RecordingInfo(frames, size, duration, cut, [RecordedWorld(*row) for row in worlds])


def natural(key: str, value: int) -> int:
    if operator.index(value) < 0:
        raise _arrays.refusal(key, value, "0 or more")
    return int(value)


def world_choice(
    world: str | None, episode: int | None, as_world: str | None, all_worlds: bool
) -> tuple[str | None, int, str | None, bool]:
    if all_worlds and (world or as_world):
        raise BadArgumentError("all_worlds cannot go with world or as_world")
    return world, natural("episode", episode or 0), as_world, not (all_worlds or as_world)


class Player:
    """Moves through a recording. The client's pictures and queries see what has been played."""

    def __init__(self, client: Recorder) -> None:
        self._client, self._number = client, client._players_closed
        self.frame = 0  # that it was sought to, or has stepped to

    @property
    def _closed(self) -> bool:
        return self._number != self._client._players_closed

    @property
    def _connection(self) -> _native.Connection:
        if self._closed:
            raise BadArgumentError("this player has been closed")
        return self._client._connection

    def seek(self, frame: int) -> None:
        """Goes to the state straight after a frame, in either direction. Frames count from 1."""
        self._connection.seek(natural("frame", frame))
        self.frame = int(frame)

    def seek_time(
        self, seconds: float, *, world: str | None = None, episode: int | None = None
    ) -> None:
        """Goes to an episode's last frame whose simulation time is at most this."""
        self.frame = self._connection.seek_time(world, natural("episode", episode or 0), seconds)

    def step(self) -> RecordingEntry | None:
        """Plays the next entry, and says what it was. None is the end."""
        row = self._connection.step()
        if row is None:
            return None
        entry = RecordingEntry(*row)
        self.frame = entry.frame
        return entry

    def __iter__(self) -> Iterator[RecordingEntry]:
        """Steps to the end."""
        return iter(self.step, None)

    def render(self) -> Picture:
        """After a "render" entry: draws the picture that its client asked for, or its first."""
        return self._client._answered(picture_of, self._connection.render_again())

    def act_as(self, client: int) -> None:
        """Until the next move, the client looks as that recorded one, in its world. 0 undoes it."""
        self._connection.act_as(natural("client", client))

    def wait(self) -> None:
        """Waits until the server has applied all that has been played."""
        self._client._answered(self._connection.await_player)

    def close(self) -> None:
        """What was played stays."""
        if not self._closed:
            self._client._close_player()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Recorder(Session):
    _players_closed = 0

    def _close_player(self) -> None:
        self._connection.close_player()
        self._players_closed += 1

    def start_recording(self, name: str) -> results.Recorded:
        """Has the server record this world, from its present state, into its `record_dir`.

        `connect(record_to=...)` writes a file on this side instead.
        """
        return cast(results.Recorded, self._send("record.start", {"name": name}))

    def sync_recording(self) -> results.Recorded:
        """Waits until all that this client has committed is on the disk."""
        return cast(results.Recorded, self._send("record.sync", {}))

    def stop_recording(self) -> results.Recorded:
        """Ends what `start_recording` began, and waits until the file is complete."""
        return cast(results.Recorded, self._send("record.stop", {}))

    def player(
        self,
        path: FilePath,
        *,
        world: str | None = None,
        episode: int | None = None,
        as_world: str | None = None,
        all_worlds: bool = False,
    ) -> Player:
        """Opens a recording, to play into this client's world. It closes any earlier player.

        world: Which of the recording's to play, if it has several and not "default".
        episode: Keep to this one, counted from 1.
        as_world: Play into the world of this name instead.
        all_worlds: Play them all, each under its recorded name.
        """
        choice = world_choice(world, episode, as_world, all_worlds)
        self._close_player()
        self._connection.open_player(existing(path), choice)
        return Player(self)

    def replay(
        self,
        path: FilePath,
        *,
        speed: float = 1,
        first: int | None = None,
        last: int | None = None,
        loop: bool = False,
        world: str | None = None,
        episode: int | None = None,
        as_world: str | None = None,
        all_worlds: bool = False,
    ) -> None:
        """Plays a recording, and returns once the server has applied it.

        speed: Times the recorded pace; `math.inf` is as fast as the server takes it.
        first, last: The frames to show.
        loop: Until Ctrl-C.

        The rest are as for `player`.
        """
        if not speed > 0:
            raise _arrays.refusal("speed", speed, "above 0")
        self._close_player()
        self._answered(
            self._connection.replay,
            existing(path),
            world_choice(world, episode, as_world, all_worlds),
            None if first is None else natural("first", first),
            None if last is None else natural("last", last),
            speed,
            loop,
        )
