/* Writing in the server's one font. Text is valid UTF-8, and sizes are in pixels. */
#pragma once

#include "server/scene/canvas.h"

typedef struct {
    double line_height;
    const double *color;
    double alignment; /* of shorter lines: 0 to the left, 0.5 centred, 1 to the right */
} lettering;

/* In whole pixels. Some letters reach a little beyond it. */
typedef struct {
    double width, height;
} text_extent;

text_extent font_measure(wire_span text, double line_height);

/* Writes with the extent's top left corner here. Fails with `limit`. */
bool font_write(canvas *sheet, wire_span text, const lettering *style, int left, int top,
                wire_error *error);
