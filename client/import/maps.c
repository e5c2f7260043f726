#include "client/import/maps.h"

#include <math.h>

typedef struct {
    uint8_t rgb[3], alpha;
} texel;

float srgb_from_linear(float value) {
    if (value >= 1) return 1;
    return value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

static bool has_alpha(const rw_image *image) {
    return image->desc.format == RW_TEXTURE_RGBA8 || image->desc.format == RW_TEXTURE_GREY_ALPHA8;
}

static size_t texel_count(const rw_image *image) {
    return (size_t)image->desc.width * image->desc.height;
}

static texel texel_at(const rw_image *image, size_t index) {
    size_t channels = image_channels(image->desc.format), step = channels > 2;
    const uint8_t *at = image->texels + index * channels;
    return (texel){{at[0], at[step], at[2 * step]}, has_alpha(image) ? at[channels - 1] : 255};
}

static void tint(const rw_image *image, const float color[3], uint8_t *rgb) {
    for (size_t i = 0; i < texel_count(image); i++) {
        texel from = texel_at(image, i);
        for (int k = 0; k < 3; k++) *rgb++ = lroundf(from.rgb[k] * color[k]);
    }
}

static void extract_occlusion(const rw_image *image, uint8_t *grey) {
    uint8_t encoded[256];
    for (int i = 0; i < 256; i++) encoded[i] = lroundf(255 * srgb_from_linear(i / 255.0f));
    for (size_t i = 0; i < texel_count(image); i++) grey[i] = encoded[texel_at(image, i).rgb[0]];
}

static void extract_opacity(const rw_image *image, uint8_t *grey_alpha) {
    bool in_alpha = false;
    for (size_t i = 0; !in_alpha && i < texel_count(image); i++)
        in_alpha = texel_at(image, i).alpha < 255;
    for (size_t i = 0; i < texel_count(image); i++) {
        texel from = texel_at(image, i);
        *grey_alpha++ = 255;
        *grey_alpha++ = in_alpha ? from.alpha : from.rgb[0];
    }
}

rw_image *map_treat(const rw_image *image, map_treatment treatment) {
    static const rw_texture_format FORMATS[] = {[MAP_TINTED] = RW_TEXTURE_RGB8,
                                                [MAP_OCCLUSION] = RW_TEXTURE_GREY8,
                                                [MAP_OPACITY] = RW_TEXTURE_GREY_ALPHA8};
    rw_texture_desc shape = image->desc;
    shape.format = FORMATS[treatment.kind];
    rw_image *treated = image_create(shape, NULL);
    if (!treated) return NULL;
    switch (treatment.kind) {
    case MAP_OCCLUSION: extract_occlusion(image, treated->texels); break;
    case MAP_OPACITY: extract_opacity(image, treated->texels); break;
    default: tint(image, treatment.tint, treated->texels);
    }
    return treated;
}

bool map_is_stencil(const rw_image *image) {
    if (!has_alpha(image)) return false;
    size_t clear = 0, solid = 0, count = texel_count(image);
    for (size_t i = 0; i < count; i++) {
        uint8_t alpha = texel_at(image, i).alpha;
        clear += alpha < 16;
        solid += alpha >= 240;
    }
    return clear && solid && clear + solid >= count - count / 8;
}

bool map_holds_normals(const rw_image *image) {
    if (image_compressed(image->desc.format)) return false;
    size_t blue = 0;
    for (size_t i = 0; i < texel_count(image); i++) {
        texel at = texel_at(image, i);
        blue += at.rgb[2] > at.rgb[0] + 16 || at.rgb[2] > at.rgb[1] + 16;
    }
    return blue > texel_count(image) / 2;
}
