/* Plants the meadow. Nothing is sent after that: the wind needs only the clock. */
#include "horizon.h"
#include "meadow.h"

#include <stdlib.h>

/* In metres. The meadow is a square of the terrain's cells, east and south of its corner. */
enum { CORNER_X = -1132, CORNER_Y = 940, CELL = TERRAIN_METRES / (TERRAIN_SIDE - 1) };
enum { CELLS = 13, SIDE = CELLS * CELL };
enum { PATCHES = 32 }; /* along a side */
enum { BLADES_A_FLOWER = 160 };
static const rw_vec3 WIND = {0.8, 0.6, 0};

/* A place on the ground, in the frame of the node "meadow". */
static rw_vec3 ground_at(const terrain *land, float east, float south) {
    return (rw_vec3){east, -south, terrain_height_at(land, CORNER_X + east, CORNER_Y - south)};
}

typedef struct {
    float east, south, heading, width, height;
    paint tint;
} plant;

typedef plant planter(int index, size_t count);

/* Neighbours in the set are neighbours on the ground, so that whole runs of them are culled. */
static plant scattered(int index, size_t count, int seed) {
    size_t patch = (size_t)index * PATCHES * PATCHES / count, row = patch / PATCHES;
    return (plant){.east = (patch % PATCHES + chance_at(index, 0, seed)) * SIDE / PATCHES,
                   .south = (row + chance_at(index, 1, seed)) * SIDE / PATCHES,
                   .heading = 2 * (float)M_PI * chance_at(index, 2, seed),
                   .tint = {255, 255, 255}};
}

static plant blade(int index, size_t count) {
    const paint lush = {128, 184, 76}, fresh = {192, 218, 96}, straw = {244, 224, 146};
    plant grown = scattered(index, count, 0);
    float drift = noise_at(grown.east / 5, grown.south / 5, 3);
    float tuft = noise_at(1.3f * grown.east, 1.3f * grown.south, 4), luck = chance_at(index, 3, 0);
    grown.width = mix(0.018f, 0.032f, chance_at(index, 4, 0));
    grown.height = (0.5f + 0.1f * drift + 0.12f * tuft) * mix(0.6f, 1.25f, chance_at(index, 5, 0));
    grown.tint = paint_mix(paint_mix(lush, fresh, smooth_step(-1, 1, luck - 0.5f - drift)), straw,
                           smooth_step(0.85f, 1.25f, luck - 0.3f * drift));
    return grown;
}

static plant flower(int index, size_t count, int seed) {
    plant grown = scattered(index, count, seed);
    grown.width = grown.height = mix(0.55f, 0.8f, chance_at(index, 3, seed));
    return grown;
}

static plant poppy(int index, size_t count) {
    return flower(index, count, 1);
}

static plant daisy(int index, size_t count) {
    return flower(index, count, 2);
}

static const plant TREES[] = {
    {7.5f, 15, 0, 6.5f, 5.6f, {255, 255, 255}},
    {34, 47, 2, 8, 7.5f, {255, 240, 200}},
    {44, 50, 5, 6, 5.5f, {240, 250, 225}},
    {46, 17, 4, 7, 6.5f, {235, 250, 235}},
};

static plant tree(int index, size_t count) {
    return TREES[index % count];
}

/* Its id is 0 if memory ran out. */
static rw_instances sow(rw_client *client, const terrain *land, planter *grow, size_t count) {
    enum { FLOATS_A_ROW = 3 + 4 + 3 + 4 };
    float *position = calloc(count, FLOATS_A_ROW * sizeof(float) + sizeof(rgba8));
    if (!position) return (rw_instances){0};
    float *rotation = position + 3 * count, *scale = rotation + 4 * count;
    float *parameters = scale + 3 * count;
    rgba8 *color = (rgba8 *)(parameters + 4 * count);

    for (size_t i = 0; i < count; i++) {
        plant grown = grow((int)i, count);
        rw_vec3 foot = ground_at(land, grown.east, grown.south);
        position[3 * i] = foot.x, position[3 * i + 1] = foot.y, position[3 * i + 2] = foot.z;
        rotation[4 * i + 2] = sinf(grown.heading / 2);
        rotation[4 * i + 3] = cosf(grown.heading / 2);
        scale[3 * i] = grown.width, scale[3 * i + 1] = scale[3 * i + 2] = grown.height;
        color[i] = paint_bytes(grown.tint);
        /* The phase lags downwind, so that gusts roll across the field. */
        parameters[4 * i] = 1.5f * noise_at(foot.x / 3, foot.y / 3, 5) + chance_at((int)i, 0, 6) -
                            0.9f * (foot.x * WIND.x + foot.y * WIND.y);
        parameters[4 * i + 1] = 0.5f * chance_at((int)i, 1, 6);
    }
    rw_instances_desc columns = {count,
                                 position,
                                 rotation,
                                 scale,
                                 .color = (const uint8_t *)color,
                                 .parameters = parameters};
    rw_instances set = rw_instances_create(client, &columns);
    free(position);
    return set;
}

/* The terrain's light is baked, so this layer over it takes the shadows. */
static void show_soil(rw_client *client, const terrain *land, rw_node root) {
    /* Cut along the same diagonal as the terrain's cells. */
    static const int corners[6][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 1}, {1, 0}, {0, 0}};
    float triangles[CELLS][CELLS][6][3];
    for (int row = 0; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++)
            for (int i = 0; i < 6; i++) {
                rw_vec3 place =
                    ground_at(land, CELL * (column + corners[i][0]), CELL * (row + corners[i][1]));
                float *out = triangles[row][column][i];
                out[0] = place.x, out[1] = place.y, out[2] = place.z + 0.02;
            }
    rw_buffer buffer = rw_buffer_create(client, &(rw_buffer_desc){.data = RW_BYTES(triangles)});
    rw_skin_desc moss = {.color = rw_rgb(0.28f, 0.4f, 0.16f), .casts_no_shadows = true};
    rw_node_desc soil = {"soil", root, .label = MEADOW_SOIL};
    soil.mesh = rw_mesh_create(client, &(rw_mesh_desc){.position = {buffer}});
    soil.skin = rw_skin_create(client, &moss);
    rw_node_create(client, &soil);
}

static rw_skin create_foliage(rw_client *client, double sway) {
    rw_skin_desc foliage = {.specular = rw_rgb(0.2f, 0.2f, 0.15f),
                            .translucency = 0.6,
                            .cull = RW_CULL_NONE,
                            .sway = sway};
    return rw_skin_create(client, &foliage);
}

static bool show_plants(rw_client *client, const terrain *land, rw_node root, size_t blades) {
    rw_lod_desc thinning = {
        .levels =
            {{.distance = 12, .mesh = meadow_blade_create(client, MEADOW_COARSE), .keep = 0.5},
             {.distance = 22, .mesh = meadow_blade_create(client, MEADOW_DISTANT), .keep = 0.25},
             {.distance = 38, .keep = 0.15}},
        .max_distance = 300,
        .shadow_distance = 22};
    rw_lod lod = rw_lod_create(client, &thinning);
    rw_skin supple = create_foliage(client, 1), stiff = create_foliage(client, 0.006);
    size_t flowers = 1 + blades / BLADES_A_FLOWER;
    const rw_node_desc nodes[] = {
        {"blades", root, .mesh = meadow_blade_create(client, MEADOW_FINE), .skin = supple,
         .instances = sow(client, land, blade, blades), .lod = lod, .label = MEADOW_BLADES},
        {"poppies", root, .mesh = meadow_flower_create(client, (paint){240, 56, 40}),
         .skin = supple, .instances = sow(client, land, poppy, flowers), .label = MEADOW_FLOWERS},
        {"daisies", root, .mesh = meadow_flower_create(client, (paint){255, 255, 255}),
         .skin = supple, .instances = sow(client, land, daisy, flowers), .label = MEADOW_FLOWERS},
        {"trees", root, .mesh = meadow_tree_create(client), .skin = stiff,
         .instances = sow(client, land, tree, sizeof TREES / sizeof *TREES), .label = MEADOW_TREES},
    };
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++) {
        if (!nodes[i].mesh.id || !nodes[i].instances.id) return false;
        rw_node_create(client, &nodes[i]);
    }
    return true;
}

rw_node meadow_show(rw_client *client, const terrain *land, size_t blades) {
    if (!terrain_show(client, land).id) return (rw_node){0};
    horizon_show(client, TERRAIN_OPEN_SEA, TERRAIN_METRES);
    horizon_light(client, SIDE);
    rw_wind_update(client, RW_WIND_STRENGTH | RW_WIND_DIRECTION | RW_WIND_FREQUENCY,
                   &(rw_wind_desc){.strength = 0.55, .direction = WIND, .frequency = 0.4});

    rw_node root =
        rw_node_create(client, &(rw_node_desc){"meadow", .position = {CORNER_X, CORNER_Y, 0}});
    show_soil(client, land, root);
    return show_plants(client, land, root, blades) ? root : (rw_node){0};
}

rw_camera_desc meadow_view(const terrain *land) {
    rw_vec3 foot = ground_at(land, 3, 3),
            eye = {CORNER_X + foot.x, CORNER_Y + foot.y, foot.z + 1.5};
    return (rw_camera_desc){
        .position = eye, .target = {eye.x + 7, eye.y - 7.1, eye.z + 1.05}, .fov_y_degrees = 46};
}
