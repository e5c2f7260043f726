/* A small picture that the server paints for itself: a label, or a colour bar. */
#pragma once

#include "protocol/error.h"

enum { CANVAS_MOST_TEXELS = 1 << 23 };

typedef struct {
    uint8_t *texels; /* RGBA, not premultiplied; from malloc */
    uint32_t width, height;
} canvas;

/* Whether a canvas of this size is within the limits. */
bool canvas_fits(double width, double height, uint32_t longest_side);

/* Filled with `color`. Fails with `limit`, in the name of `what`. */
bool canvas_init(canvas *sheet, const char *what, double width, double height,
                 uint32_t longest_side, const double color[4], wire_error *error);

/* Lays `color` over a share of one texel. What falls outside the canvas is lost. */
void canvas_paint(canvas *sheet, int x, int y, const double color[4], double coverage);

void canvas_fill(canvas *sheet, int left, int top, int width, int height, const double color[4]);
