#include "server/scene/font.h"

#include "base/array.h"

#include <math.h>
#include <stb_truetype.h>
#include <string.h>

extern const unsigned char font_file[];

enum { SPACES_IN_TAB = 4 };

/* Accents take no room, so the canvas's size alone does not bound the work of drawing them. */
static const size_t MOST_INK = (size_t)2 * CANVAS_MOST_TEXELS;

typedef struct {
    stbtt_fontinfo info;
    float scale;
} face;

static face face_at(double line_height) {
    face font;
    stbtt_InitFont(&font.info, font_file, 0);
    font.scale = stbtt_ScaleForPixelHeight(&font.info, (float)line_height);
    return font;
}

/* ---- Laying out ---- */

/* Takes the first line off `rest`, which has no data once the last is gone. */
static wire_span take_line(wire_span *rest) {
    const char *start = rest->data, *end = rest->size ? memchr(start, '\n', rest->size) : NULL;
    wire_span line = {start, end ? (size_t)(end - start) : rest->size};
    *rest = end ? (wire_span){end + 1, rest->size - line.size - 1} : (wire_span){0};
    return line;
}

static int take_character(wire_span *rest) {
    const uint8_t *bytes = rest->data;
    size_t length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    int character = length == 1 ? bytes[0] : bytes[0] & 0x7f >> length;
    for (size_t i = 1; i < length; i++) character = character << 6 | (bytes[i] & 0x3f);
    *rest = (wire_span){bytes + length, rest->size - length};
    return character;
}

/* Walks a line; set only `rest` to begin. */
typedef struct {
    wire_span rest;
    int glyph;     /* 0, an empty box, for a character that the font lacks */
    double x, end; /* of that glyph */
} cursor;

static bool next_glyph(const face *font, cursor *at) {
    int character = '\r';
    while (character == '\r') {
        if (!at->rest.size) return false;
        character = take_character(&at->rest);
    }
    bool tab = character == '\t';
    int glyph = stbtt_FindGlyphIndex(&font->info, tab ? ' ' : character), advance;
    int kerning = at->glyph ? stbtt_GetGlyphKernAdvance(&font->info, at->glyph, glyph) : 0;
    stbtt_GetGlyphHMetrics(&font->info, glyph, &advance, NULL);
    at->glyph = glyph;
    at->x = at->end + (double)font->scale * kerning;
    at->end = at->x + (double)font->scale * advance * (tab ? SPACES_IN_TAB : 1);
    return true;
}

static double line_width(const face *font, wire_span line) {
    cursor at = {.rest = line};
    while (next_glyph(font, &at)) continue;
    return ceil(at.end);
}

text_extent font_measure(wire_span text, double line_height) {
    face font = face_at(line_height);
    double width = 0, lines = 0;
    for (wire_span rest = text; rest.data; lines++)
        width = fmax(width, line_width(&font, take_line(&rest)));
    return (text_extent){width, ceil(lines * line_height)};
}

/* ---- Drawing ---- */

typedef struct {
    face font;
    canvas *sheet;
    const double *color;
    ARRAY(uint8_t) coverage; /* of one glyph */
    size_t ink;              /* texels drawn so far */
} brush;

static bool draw_glyph(brush *with, const cursor *at, int left, int baseline, wire_error *error) {
    const stbtt_fontinfo *info = &with->font.info;
    float scale = with->font.scale, shift = (float)(at->x - floor(at->x));
    int x0, y0, x1, y1;
    stbtt_GetGlyphBitmapBoxSubpixel(info, at->glyph, scale, scale, shift, 0, &x0, &y0, &x1, &y1);
    int width = x1 - x0, height = y1 - y0;
    size_t area = (size_t)width * (size_t)height;
    if (!area) return true;
    with->ink += area;
    if (!wire_within_limit("the letters' area in pixels", with->ink, MOST_INK, error)) return false;
    if (!array_reserve(&with->coverage, area)) return wire_out_of_memory(error);

    uint8_t *coverage = with->coverage.items;
    stbtt_MakeGlyphBitmapSubpixel(info, coverage, width, height, width, scale, scale, shift, 0,
                                  at->glyph);
    left += (int)floor(at->x);
    for (int y = y0; y < y1; y++)
        for (int x = x0; x < x1; x++)
            canvas_paint(with->sheet, left + x, baseline + y, with->color, *coverage++ / 255.0);
    return true;
}

bool font_write(canvas *sheet, wire_span text, const lettering *style, int left, int top,
                wire_error *error) {
    brush with = {.font = face_at(style->line_height), .sheet = sheet, .color = style->color};
    int ascent;
    stbtt_GetFontVMetrics(&with.font.info, &ascent, NULL, NULL);
    double width = font_measure(text, style->line_height).width;
    double baseline = top + (double)with.font.scale * ascent;
    bool drawn = true;
    /* Each line starts on whole pixels, which keeps it sharp. */
    for (wire_span rest = text; drawn && rest.data; baseline += style->line_height) {
        cursor at = {.rest = take_line(&rest)};
        int indent = (int)((width - line_width(&with.font, at.rest)) * style->alignment);
        while (drawn && next_glyph(&with.font, &at))
            drawn = draw_glyph(&with, &at, left + indent, (int)round(baseline), error);
    }
    array_deinit(&with.coverage);
    return drawn;
}
