#include "base/typeface.h"

#include "base/portable.h"
#include "base/utf8.h"

#include <math.h>

extern const unsigned char font_file[];

enum { SPACES_IN_TAB = 4 };

typeface typeface_at(double line_height) {
    typeface font;
    stbtt_InitFont(&font.info, font_file, 0);
    font.scale = stbtt_ScaleForPixelHeight(&font.info, (float)line_height);
    int ascent;
    stbtt_GetFontVMetrics(&font.info, &ascent, NULL, NULL);
    font.ascent = (double)font.scale * ascent;
    return font;
}

static int take_character(glyph_cursor *at) {
    uint32_t character;
    size_t length = utf8_read(at->rest, at->size, &character);
    if (!length) character = UTF8_REPLACEMENT, length = 1; /* the text may have been cut short */
    at->rest += length;
    at->size -= length;
    return (int)character;
}

bool typeface_next_glyph(const typeface *font, glyph_cursor *at) {
    int character = '\r';
    while (character == '\r') {
        if (!at->size) return false;
        character = take_character(at);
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

double typeface_line_width(const typeface *font, const char *line, size_t size) {
    glyph_cursor at = {.rest = line, .size = size};
    while (typeface_next_glyph(font, &at)) continue;
    return ceil(at.end);
}

static float part_of_pixel(const glyph_cursor *at) {
    return (float)(at->x - floor(at->x));
}

glyph_box typeface_glyph_box(const typeface *font, const glyph_cursor *at) {
    int x0, y0, x1, y1;
    stbtt_GetGlyphBitmapBoxSubpixel(&font->info, at->glyph, font->scale, font->scale,
                                    part_of_pixel(at), 0, &x0, &y0, &x1, &y1);
    return (glyph_box){(int)floor(at->x) + x0, y0, x1 - x0, y1 - y0};
}

void typeface_glyph_coverage(const typeface *font, const glyph_cursor *at, glyph_box box,
                             uint8_t *coverage) {
    stbtt_MakeGlyphBitmapSubpixel(&font->info, coverage, box.width, box.height, box.width,
                                  font->scale, font->scale, part_of_pixel(at), 0, at->glyph);
}
