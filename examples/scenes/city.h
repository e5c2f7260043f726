/* A square city of blocks around the origin: towers in the middle, then offices, then houses.
 * Streets run along every multiple of CITY_BLOCK_PITCH in X and in Y, at z = 0. */
#pragma once

#include "paint.h"

enum { CITY_BLOCK_PITCH = 80, CITY_BLOCK_SIDE = 66 }; /* metres */

typedef enum {
    CITY_HOUSE,
    CITY_OFFICE,
    CITY_TOWER,
    CITY_TREE,
    CITY_PAVED_BLOCK,
    CITY_GREEN_BLOCK,
    CITY_KINDS,
} city_kind;

/* The instances of one kind. */
typedef struct {
    size_t count;
    float (*position)[3], (*scale)[3], (*uv_offset)[2];
    rgba8 *color;
} city_set;

typedef struct {
    city_set sets[CITY_KINDS];
    float reach; /* from the origin to the outermost street */
} city;

/* Lays out exactly this many houses, offices and towers. False if memory ran out. */
bool city_init(city *town, size_t buildings);
void city_deinit(city *town);

/* Whether the sunlight is painted on unlit models, or left to the world's lights. */
typedef enum { CITY_BAKED, CITY_LIT } city_light;

/* Creates the node "city", with a child for the streets and one for each set, whose label is
 * 1 + its kind. Its id is 0 if memory ran out. */
rw_node city_show(rw_client *client, const city *town, city_light light);

/* ---- Models ---- */

typedef enum { CITY_FINE, CITY_COARSE } city_detail;

enum { CITY_MOST_VERTICES = 384 };

typedef struct {
    float position[3], uv[2];
    rgba8 color;
} city_vertex;

/* Triangles that stand on z = 0. A building or a tree is about 1 each way; a block is in metres. */
typedef struct {
    size_t count;
    city_vertex vertices[CITY_MOST_VERTICES];
} city_model;

city_model city_model_of(city_kind kind, city_detail detail, city_light light);

/* ---- The atlas: a row for each kind of building, and a column for each style ---- */

enum { CITY_STYLES = 8, CITY_ATLAS_ROWS = 4 };

/* Places down a cell: the roof's colour, plain white, and the top of the facade that fills the
 * rest. */
static const float CITY_CELL_ROOF = 1 / 64.0f, CITY_CELL_WHITE = 3 / 64.0f,
                   CITY_CELL_FACADE = 4 / 64.0f;

/* Its id is 0 if memory ran out. */
rw_texture city_atlas_create(rw_client *client);
