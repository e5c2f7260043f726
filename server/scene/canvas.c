#include "server/scene/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint8_t to_byte(double value) {
    return (uint8_t)(fmin(fmax(value, 0), 1) * 255 + 0.5);
}

bool canvas_fits(double width, double height, uint32_t longest_side) {
    return fmax(width, height) <= longest_side && width * height <= CANVAS_MOST_TEXELS;
}

bool canvas_init(canvas *sheet, const char *what, double width, double height,
                 uint32_t longest_side, const double color[4], wire_error *error) {
    if (!canvas_fits(width, height, longest_side))
        return wire_fail(error, WIRE_LIMIT,
                         "%s would be %gx%g pixels; the limit is %u a side and %d in all", what,
                         width, height, longest_side, CANVAS_MOST_TEXELS);
    size_t count = (size_t)width * (size_t)height;
    *sheet = (canvas){malloc(4 * count), (uint32_t)width, (uint32_t)height};
    if (!sheet->texels) return wire_out_of_memory(error);
    uint8_t texel[] = {to_byte(color[0]), to_byte(color[1]), to_byte(color[2]), to_byte(color[3])};
    for (size_t i = 0; i < count; i++) memcpy(sheet->texels + 4 * i, texel, sizeof texel);
    return true;
}

void canvas_paint(canvas *sheet, int x, int y, const double color[4], double coverage) {
    double over = color[3] * coverage;
    if (over <= 0 || (uint32_t)x >= sheet->width || (uint32_t)y >= sheet->height) return;
    uint8_t *texel = sheet->texels + 4 * ((size_t)y * sheet->width + (size_t)x);
    double under = texel[3] / 255.0 * (1 - over), alpha = over + under;
    for (int i = 0; i < 3; i++)
        texel[i] = to_byte((color[i] * over + texel[i] / 255.0 * under) / alpha);
    texel[3] = to_byte(alpha);
}

void canvas_fill(canvas *sheet, int left, int top, int width, int height, const double color[4]) {
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++) canvas_paint(sheet, x, y, color, 1);
}
