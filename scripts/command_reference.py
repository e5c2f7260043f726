#!/usr/bin/python3
"""Prints docs/commands.md, from the answer that a server gives to `describe`.

scripts/command_reference.py [build/release/bin/renderwire] > docs/commands.md
"""

import socket
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgpack

Row = dict[str, Any]

INTRODUCTION = """\
# Commands

Every command of protocol version {version}. [The protocol](protocol.md) says how they are sent.
`scripts/command_reference.py` writes this page from the server's answer to `describe`; to change
it, edit `protocol/table.def`.

A *scene* command waits for the next `commit`, a *query* reads what has been committed, and a
*control* command acts on the connection. Fields in **bold** are required. Where no default is
shown, a number is 0, a choice is the first one listed, and anything else is absent.
"""

TYPES = {
    "flag": "boolean",
    "size": "u64",
    "vec2": "2 reals",
    "vec3": "3 reals",
    "vec4": "up to 4 reals",
    "quaternion": "4 reals",
    "color": "3 or 4 reals, 0 to 1",
    "coefficients": "4 to 8 reals",
    "matrix": "16 reals",
    "text": "string",
    "bytes": "bin",
}
# A map that has a command's name needs a heading of its own to link to.
RECORD_TITLES = {"render": "view", "stats": "cost"}
UNBOUNDED = 1e30
ALL_BITS = 0xFFFFFFFF


def describe(program: str) -> Row:
    serve = [program, "serve", "--renderer", "null", "--listen", "tcp://127.0.0.1:0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            port = int(server.stdout.readline().rpartition(":")[2])
            with socket.create_connection(("127.0.0.1", port)) as connection:
                connection.sendall(msgpack.packb([2, "hello", [{}]]))
                connection.sendall(msgpack.packb([0, 1, "describe", [{}]]))
                table: Row = next(msgpack.Unpacker(connection.makefile("rb", buffering=0)))[3]
                return table
        finally:
            server.terminate()


def link(title: str) -> str:
    return f"[`{title}`](#{title.replace('.', '')})"


def literal(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case float():
            return f"{value:g}"
        case int() if value == ALL_BITS:
            return "0xFFFFFFFF"
        case str():
            return f'"{value}"'
        case list():
            return f"[{', '.join(map(literal, value))}]"
    return str(value)


def title_of(field: Row) -> str:
    """Of the map that a field holds."""
    record: str = field["record"]
    return RECORD_TITLES.get(record, record)


def type_of(field: Row) -> str:
    kind = field["type"]
    if "choices" in field:
        names = ", ".join(f"`{name}`" for name in field["choices"])
        return names if kind == "choice" else f"array of {names}"
    if kind == "column":
        return f"column of {field['width']} {field['scalar']}".replace(" 1 ", " ")
    if kind == "list":
        return f"up to {field['at_most']} of {link(title_of(field))}"
    if kind == "reference":
        return f"id, path or {link(title_of(field))}" if "record" in field else "id or path"
    if kind == "record":
        return link(title_of(field))
    name: str = TYPES.get(kind, kind)
    if "max" not in field:
        return name
    upper = "or more" if field["max"] >= UNBOUNDED else f"to {field['max']:g}"
    return f"{name}, {field['min']:g} {upper}"


def field_table(fields: list[Row]) -> Iterator[str]:
    yield "| Field | Type | Default | Meaning |\n| --- | --- | --- | --- |"
    for field in fields:
        name = f"**`{field['name']}`**" if field["required"] else f"`{field['name']}`"
        default = f"`{literal(field['default'])}`" if "default" in field else ""
        yield f"| {name} | {type_of(field)} | {default} | {field['summary']} |"
    yield ""


def nested_records(fields: list[Row]) -> Iterator[tuple[str, list[Row]]]:
    for field in fields:
        if "record" in field:
            yield title_of(field), field["fields"]
            yield from nested_records(field["fields"])


def page(table: Row) -> Iterator[str]:
    commands = table["commands"]
    yield INTRODUCTION.format(version=table["version"])
    yield "| Command | Kind | Does |\n| --- | --- | --- |"
    for command in commands:
        yield f"| {link(command['name'])} | {command['kind']} | {command['summary']} |"

    yield "\n## Fields and results\n"
    for command in commands:
        yield f"### {command['name']}\n\n{command['summary']}\n"
        if command["fields"]:
            yield from field_table(command["fields"])
        if command["result"]:
            yield "The result:\n"
            yield from field_table(command["result"])

    yield "## Nested maps\n"
    fields = [field for command in commands for field in command["fields"] + command["result"]]
    for name, members in dict(nested_records(fields)).items():
        yield f"### {name}\n"
        yield from field_table(members)


if __name__ == "__main__":
    built = Path(__file__).resolve().parents[1] / "build/release/bin/renderwire"
    print("\n".join(page(describe(sys.argv[1] if sys.argv[1:] else str(built)))).rstrip())
