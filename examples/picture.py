"""Draws a box with nothing but a socket and msgpack: picture.py HOST PORT OUT.ppm"""

import socket
import sys

import msgpack

host, port, path = sys.argv[1:]
camera = {"position": [2, -3, 2], "target": [0, 0, 0]}
messages = [
    [2, "hello", [{"version": 1, "private": True}]],
    [2, "mesh.create", [{"id": 1, "shape": "box"}]],
    [2, "node.create", [{"id": 2, "mesh": 1, "color": [1, 0.5, 0]}]],
    [2, "commit", [{}]],
    [0, 1, "render", [{"camera": camera, "width": 640, "height": 480}]],
]
with socket.create_connection((host, int(port))) as connection:
    connection.sendall(b"".join(map(msgpack.packb, messages)))
    reply = next(msgpack.Unpacker(connection.makefile("rb", buffering=0)))

# A refused request is [1, msgid, error, nil]; a refused notification, [2, "error", [error]].
if reply[2]:
    sys.exit(f"the server refused: {reply[2]}")
pixels = bytearray(reply[3]["color"])
del pixels[3::4]  # PPM has no alpha
with open(path, "wb") as file:
    file.write(b"P6 640 480 255\n" + pixels)
