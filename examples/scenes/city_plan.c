/* Decides what stands where. */
#include "city.h"

#include <stdlib.h>

enum { BUILDINGS_A_BLOCK = 10 }; /* roughly, over the whole city */

typedef struct {
    city *town;
    bool counting; /* the first pass only finds the sets' sizes */
    size_t buildings_left;
    float radius; /* in blocks, roughly */
    int column, row, draws;
} planner;

static float chance(planner *plan) {
    return chance_at(plan->column, plan->row, plan->draws++);
}

/* `x` and `y` are from the middle of the block. */
static void place(planner *plan, city_kind kind, float x, float y, rw_vec3 size) {
    city_set *set = &plan->town->sets[kind];
    size_t i = set->count++;
    int style = (int)(chance(plan) * CITY_STYLES);
    float shade = mix(kind == CITY_TREE ? 170 : 232, 255, chance(plan));
    if (plan->counting) return;

    set->position[i][0] = (plan->column + 0.5f) * CITY_BLOCK_PITCH + x;
    set->position[i][1] = (plan->row + 0.5f) * CITY_BLOCK_PITCH + y;
    set->scale[i][0] = size.x;
    set->scale[i][1] = size.y;
    set->scale[i][2] = size.z;
    set->uv_offset[i][0] = (float)style / CITY_STYLES;
    set->color[i] = paint_bytes((paint){shade, shade, shade});
}

static void plant_tree(planner *plan, float x, float y) {
    float size = mix(5, 8.5f, chance(plan));
    x += 6 * chance(plan) - 3;
    y += 6 * chance(plan) - 3;
    place(plan, CITY_TREE, x, y, (rw_vec3){size, size, 1.5f * size});
}

/* `bustle` is about 1 in the middle of the city, and 0 at its edge. */
static void build(planner *plan, city_kind kind, float x, float y, float lot, float bustle) {
    if (!plan->buildings_left) return;
    plan->buildings_left--;
    float width = lot * mix(0.7f, 0.92f, chance(plan));
    float depth = lot * mix(0.7f, 0.92f, chance(plan));
    float luck = chance(plan);
    float height = kind == CITY_HOUSE    ? mix(8.5f, 11.5f, luck)
                   : kind == CITY_OFFICE ? mix(17, 20 + 30 * bustle, luck)
                                         : mix(60, 60 + 150 * bustle * bustle, luck * luck);
    place(plan, kind, x, y, (rw_vec3){width, depth, height});
}

static void plan_block(planner *plan, int column, int row) {
    static const int LOTS_A_SIDE[] = {
        [CITY_HOUSE] = 4, [CITY_OFFICE] = 3, [CITY_TOWER] = 2, [CITY_TREE] = 4};
    plan->column = column;
    plan->row = row;
    plan->draws = 0;
    float bustle = expf(-2.4f * hypotf(column + 0.5f, row + 0.5f) / plan->radius);
    float zone =
        bustle * mix(0.7f, 1.3f, chance(plan)) + 0.08f * noise_at(column / 3.f, row / 3.f, -1);
    city_kind kind = zone > 0.66f ? CITY_TOWER : zone > 0.33f ? CITY_OFFICE : CITY_HOUSE;
    if (chance(plan) < 0.05f) kind = CITY_TREE; /* a park */

    bool green = kind == CITY_HOUSE || kind == CITY_TREE;
    place(plan, green ? CITY_GREEN_BLOCK : CITY_PAVED_BLOCK, 0, 0, (rw_vec3){1, 1, 1});
    int lots = LOTS_A_SIDE[kind];
    float lot = (CITY_BLOCK_SIDE - 4.0f) / lots;
    for (int i = 0; i < lots; i++)
        for (int j = 0; j < lots; j++) {
            float x = (i - (lots - 1) / 2.0f) * lot, y = (j - (lots - 1) / 2.0f) * lot;
            bool on_street = i == 0 || j == 0 || i == lots - 1 || j == lots - 1;
            if (kind == CITY_TREE || !on_street)
                plant_tree(plan, x, y);
            else
                build(plan, kind, x, y, lot, bustle);
        }
}

/* Goes outwards, a ring of blocks at a time. The last ring's spare lots stay empty. */
static void plan_city(city *town, size_t buildings, bool counting) {
    float radius = fmaxf(1, sqrtf((float)buildings / BUILDINGS_A_BLOCK) / 2);
    planner plan = {town, counting, buildings, .radius = radius};
    for (int ring = 0; plan.buildings_left; ring++) {
        for (int along = -ring - 1; along < ring; along++) {
            plan_block(&plan, along, -ring - 1);
            plan_block(&plan, ring, along);
            plan_block(&plan, -along - 1, ring);
            plan_block(&plan, -ring - 1, -along - 1);
        }
        town->reach = (ring + 1.0f) * CITY_BLOCK_PITCH;
    }
}

static bool make_room(city_set *set) {
    size_t rows = set->count + 1; /* never none, so that NULL means failure */
    *set = (city_set){.position = calloc(rows, sizeof *set->position),
                      .scale = calloc(rows, sizeof *set->scale),
                      .uv_offset = calloc(rows, sizeof *set->uv_offset),
                      .color = calloc(rows, sizeof *set->color)};
    return set->position && set->scale && set->uv_offset && set->color;
}

bool city_init(city *town, size_t buildings) {
    *town = (city){0};
    plan_city(town, buildings, true);
    for (int kind = 0; kind < CITY_KINDS; kind++)
        if (!make_room(&town->sets[kind])) {
            city_deinit(town);
            return false;
        }
    plan_city(town, buildings, false);
    return true;
}

void city_deinit(city *town) {
    for (city_set *set = town->sets; set < town->sets + CITY_KINDS; set++) {
        free(set->position);
        free(set->scale);
        free(set->uv_offset);
        free(set->color);
    }
    *town = (city){0};
}
