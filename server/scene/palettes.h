/* Colour maps, and the textures that hold their colours. */
#pragma once

#include "protocol/error.h"
#include "renderer/renderer.h"

enum { PALETTE_COUNT = WIRE_GREY + 1, PALETTE_LENGTH = 256 };

/* Each is filled when first needed. A zeroed one is ready. */
typedef struct {
    gpu_texture textures[PALETTE_COUNT];
    uint8_t texels[PALETTE_COUNT][PALETTE_LENGTH][4];
} palettes;

/* Sets every member of `out` but `of_vertices`, and leaves its padding alone. NULL `args` stand for
 * the defaults. */
bool palettes_map(palettes *all, const wire_colormap *args, gpu_colormap *out, wire_error *error);

void palettes_deinit(palettes *all, gpu_renderer *renderer);
