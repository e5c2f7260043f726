"""Paths of the files that the library is to read."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from .errors import MissingFileError

if TYPE_CHECKING:
    from ._aliases import FilePath


def existing(path: FilePath) -> bytes:
    """As the library takes it. That has one code for all that keeps a file from opening."""
    encoded = os.fsencode(path)
    try:
        os.stat(encoded)
    except FileNotFoundError as cause:
        error = MissingFileError(f"{os.fsdecode(path)}: {cause.strerror}")
        error.errno, error.strerror, error.filename = cause.errno, cause.strerror, os.fspath(path)
        raise error from None
    except OSError:
        pass  # the library will say why
    return encoded
