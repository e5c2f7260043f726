"""What `renderwire info` and `renderwire convert` make of a model file."""

import json

import msgpack
import numpy as np

from finished_runs import complaint_of, one_line_complaint_of, output_of, succeed
from harness import run_renderwire


def info(path, *options, warning=None, env=None):
    """What `renderwire info` says. It must warn with these words, or without any, not at all."""
    done = run_renderwire("info", path, "--json", *options, env=env)
    assert done.returncode == 0, done.stderr
    assert warning in done.stderr if warning else done.stderr == ""
    return json.loads(done.stdout)


def info_as_written(path, *options, **checks):
    """Likewise, in the file's own axes."""
    return info(path, "--up", "z", *options, **checks)


def shape(path, *options, **checks):
    """The numbers of triangles, lines and points, then the least and the greatest corner."""
    summary = info_as_written(path, *options, **checks)
    corners = np.round([summary["min"], summary["max"]], 4).tolist()
    return summary["triangles"], summary["lines"], summary["points"], *corners


def refusal(path):
    """What `renderwire info` says of a file that it cannot read."""
    said = complaint_of("info", path)
    assert path.name in said
    return said


def fault_of(path, *options):
    """The one line with which the file is refused, less its path."""
    return one_line_complaint_of("info", path, *options).split(f"{path.name}: ", 1)[1]


def prefab_of(path, output=None, *options, may_warn=False):
    """What `renderwire convert` makes of it, by default in a file beside it."""
    output = output or path.with_suffix(".prefab")
    (succeed if may_warn else output_of)("convert", path, "-o", output, *options)
    return output.read_bytes()


def creations(path, kind):
    """The fields of each `KIND.create` in the file's prefab."""
    unpacker = msgpack.Unpacker()
    unpacker.feed(prefab_of(path))
    return [fields for _, command, (fields,) in unpacker if command == f"{kind}.create"]
