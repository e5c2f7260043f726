/* Small generated textures, each made to show what a stage mode does. */
#pragma once

#include <renderwire.h>

typedef enum {
    SWATCH_NONE,
    SWATCH_BRICKS,
    SWATCH_RELIEF, /* the bricks' heights */
    SWATCH_LAMP,   /* a pool of light */
    SWATCH_RINGS,
    SWATCH_CHECKS,
    SWATCH_EMBERS,  /* in the bricks' joints */
    SWATCH_GRAIN,   /* around middle grey */
    SWATCH_STENCIL, /* white, with a star in its alpha */
    SWATCH_GLASS,
    SWATCH_STUDS, /* normals */
    SWATCH_COUNT,
} swatch;

/* Not for SWATCH_NONE. */
rw_texture swatch_create(rw_client *client, swatch which);
