"""A method's `**fields`: as `help()` and a notebook show them, and as they are sent."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

from . import fields

Method = TypeVar("Method", bound=Callable[..., Any])


def spelled_out(method: Method) -> Method:
    """For a method whose last parameter is `**fields: Unpack[f.Something]`."""
    signature = inspect.signature(method)
    *parameters, rest = signature.parameters.values()
    keywords = getattr(fields, rest.annotation.removeprefix("Unpack[f.").removesuffix("]"))
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=...)
        for name in keywords.__annotations__
    ]
    vars(method)["__signature__"] = signature.replace(parameters=parameters)
    method.__doc__ = f"{inspect.getdoc(method)}\n{textwrap.dedent(keywords.__doc__ or '')}"
    return method


def given(**values: object) -> dict[str, object]:
    """Leaves out each None, which an update would take for a reset."""
    return {key: value for key, value in values.items() if value is not None}
