"""An exception for each of the protocol's codes, and for the library's own."""

from typing import ClassVar


class Error(Exception):
    """A refusal or a failure.

    code: As the protocol spells it, such as "unknown_id".
    message: The field, the value and the rule, as the server or the library put it.
    command: The command concerned, such as "node.create", or "".
    id: The `id` of the object concerned, or 0.
    others: The refusals that came after this one, and are reported with it.
    """

    code: ClassVar[str] = ""
    command: str = ""
    id: int = 0
    others: tuple["Error", ...] = ()

    @property
    def message(self) -> str:
        return str(self.args[0]) if self.args else ""

    def __str__(self) -> str:
        return f"{self.command}: {self.message}" if self.command else self.message


class MalformedError(Error):
    """A file or a message cannot be read."""

    code = "malformed"


class UnknownCommandError(Error):
    """No command has that name."""

    code = "unknown_command"


class BadArgumentError(Error, ValueError):
    """A value has the wrong type, shape or range, or a file will not open."""

    code = "bad_argument"


class MissingFileError(BadArgumentError, FileNotFoundError):
    """A model, an image or a recording does not exist."""


class UnknownIdError(Error, LookupError):
    """The object has been destroyed, or there is none at that path."""

    code = "unknown_id"


class IdInUseError(Error):
    """The id is taken."""

    code = "id_in_use"


class OutOfRangeError(Error, IndexError):
    """An offset, a count or an index lies past the end."""

    code = "out_of_range"


class LimitError(Error):
    """Something is over one of the server's limits."""

    code = "limit"


class DeniedError(Error):
    """A token or a certificate is wrong, the server forbids this, or a file may not be written."""

    code = "denied"


class UnsupportedError(Error):
    """The server, its renderer or the importer cannot do this."""

    code = "unsupported"


class RendererError(Error):
    """The graphics device failed, or a shader did not compile."""

    code = "renderer"


class ConnectionFailedError(Error, ConnectionError):
    """The connection could not be made, has broken or has been closed."""

    code = "connection"


class TimedOutError(Error, TimeoutError):
    """A wait passed `Client.timeout`. That ends a client that does not reconnect."""

    code = "timeout"


class OutOfMemoryError(Error):
    """The library ran out of memory."""

    code = "memory"


class QueueFullError(Error):
    """With `live` or `reconnect`: the call has done nothing, and can be made again."""

    code = "queue_full"


class SceneLostError(Error):
    """With `live` or `reconnect`: the server has restarted. Create all objects again."""

    code = "scene_lost"
