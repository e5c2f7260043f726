"""Shared libraries that stand in for a driver, or for part of the C library."""

import os
import subprocess


def compiled(folder, source):
    library = folder / "mock.so"
    command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", library]
    subprocess.run(command, input=source, text=True, check=True)
    return library


def preloading(folder, source):
    """The environment in which a program gets these functions in place of the real ones."""
    options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return {"LD_PRELOAD": str(compiled(folder, source)), "ASAN_OPTIONS": options}
