/* What a server accepts. Each lies well above real use; `hello` reports them. */
#pragma once

#include <stdint.h>

#define WIRE_MAX_MESSAGE_BYTES (UINT64_C(1) << 30)
#define WIRE_MAX_FRAME_BYTES (UINT64_C(4) << 30)
#define WIRE_MAX_BUFFER_BYTES ((UINT64_C(2) << 30) - 1)

enum {
    /* msgpack-c spends 24 bytes on each value of a message, however short it was on the wire. */
    WIRE_MAX_MESSAGE_VALUES = 1 << 18,
    WIRE_MAX_MESSAGE_DEPTH = 16,
    WIRE_MAX_TEXT_BYTES = 1 << 16,
    WIRE_MAX_FRAME_ERRORS = 100,
    WIRE_MAX_INSTANCES = 1 << 27,
    WIRE_MAX_LIGHTS = 16,
    WIRE_MAX_AMBIENT_LIGHTS = 1024,
    WIRE_MAX_BONES = 4096,
    WIRE_MAX_MORPHS = 256,
    WIRE_MAX_SEGMENTS = 2048,
    WIRE_MAX_IMAGE_PIXELS = 1 << 26,
};
