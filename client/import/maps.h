/* Turns the images of a model file's material into ones that a skin's stages can use. */
#pragma once

#include "client/import/image.h"

typedef enum {
    MAP_AS_IT_IS,
    MAP_TINTED,    /* times a colour, which a glow stage cannot take from its skin */
    MAP_OCCLUSION, /* a linear share of the light, in the red channel, becomes sRGB grey */
    MAP_OPACITY,   /* the alpha, or else the first channel, becomes the alpha of white */
} map_kind;

typedef struct {
    map_kind kind;
    float tint[3];
} map_treatment;

/* `image` is not compressed. NULL if memory ran out. */
rw_image *map_treat(const rw_image *image, map_treatment treatment);

/* Whether its alpha outlines a shape: nearly all of it is clear or solid, and some is each. */
bool map_is_stencil(const rw_image *image);

/* Whether it has the blue cast of tangent-space normals, as a map of heights does not. */
bool map_holds_normals(const rw_image *image);

float srgb_from_linear(float value);
