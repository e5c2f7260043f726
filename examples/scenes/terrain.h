/* A square of land, centred on the origin, in a sea whose surface is z = 0. */
#pragma once

#include "paint.h"

enum {
    TERRAIN_SIDE = 1025, /* vertices */
    TERRAIN_METRES = 4096,
    TERRAIN_PEAK = 620, /* about the greatest height, in metres */
    TERRAIN_DEPTH = 40, /* of the open sea */
};

static const paint TERRAIN_OPEN_SEA = {28, 84, 132};

/* Rows run from south to north, and columns from west to east. It is too large for the stack. */
typedef struct {
    float height[TERRAIN_SIDE][TERRAIN_SIDE];
} terrain;

/* Makes a mountainous island. */
void terrain_generate(terrain *land, int seed);

/* Stretches a height map over the square, north at the top: black is sea, and white the peak. */
void terrain_from_image(terrain *land, const uint16_t *grey, int width, int height);

/* The height of the triangles at a place, for standing things on them. Under the sea it is that of
 * the bed, and outside the square that of the nearest edge. */
float terrain_height_at(const terrain *land, float x, float y);

/* Creates the node "terrain", with a child for each tile. Its id is 0 if memory ran out. */
rw_node terrain_show(rw_client *client, const terrain *land);
