#include "tests/bench/octree.h"

#include "tests/bench/bench.h"

/* Of the powers of two from 16 to 256, this crowd gives the city's boxes the fastest queries. */
enum { CROWD = 64, MOST_DEPTH = 20 };

typedef struct {
    box_pack boxes;
    uint32_t items[BOX_LANES];
} item_pack;

typedef struct cell {
    float center[3], half; /* its loose bounds reach twice `half` */
    uint32_t count, room;
    item_pack *packs;
    struct cell_family *children;
} cell;

typedef struct cell_family {
    box_pack bounds;
    unsigned used; /* a bit for each cell that has ever had an item */
    cell cells[BOX_LANES];
} cell_family;

typedef struct {
    cell *home;
    uint32_t slot;
} place;

struct octree {
    cell root;
    float least_half;
    place *places;
};

static void put_lane(box_pack *pack, size_t lane, const float_box *bounds) {
    for (int axis = 0; axis < 3; axis++) {
        pack->min[axis][lane] = bounds->min[axis];
        pack->max[axis][lane] = bounds->max[axis];
    }
}

static float_box loose_bounds(const cell *of) {
    float_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = of->center[axis] - 2 * of->half;
        bounds.max[axis] = of->center[axis] + 2 * of->half;
    }
    return bounds;
}

static bool fits(const cell *in, const float_box *bounds) {
    float_box loose = loose_bounds(in);
    bool inside = true;
    for (int axis = 0; axis < 3; axis++)
        inside &= bounds->min[axis] >= loose.min[axis] && bounds->max[axis] <= loose.max[axis];
    return inside;
}

/* The child that takes the box, or NULL if it must stay in `parent`. */
static cell *descend(const cell *parent, const float_box *bounds) {
    if (!parent->children) return NULL;
    int octant = 0;
    for (int axis = 0; axis < 3; axis++)
        octant |= (bounds->min[axis] + bounds->max[axis] > 2 * parent->center[axis]) << axis;
    cell *child = &parent->children->cells[octant];
    if (!fits(child, bounds)) return NULL;
    parent->children->used |= 1u << octant;
    return child;
}

static void store(octree *tree, cell *home, uint32_t slot, uint32_t item, const float_box *bounds) {
    item_pack *pack = &home->packs[slot / BOX_LANES];
    put_lane(&pack->boxes, slot % BOX_LANES, bounds);
    pack->items[slot % BOX_LANES] = item;
    tree->places[item] = (place){home, slot};
}

static void append(octree *tree, cell *home, uint32_t item, const float_box *bounds) {
    if (home->count == home->room) {
        home->room = MAX(BOX_LANES, 2 * home->room);
        item_pack *grown = bench_allocate(home->room / BOX_LANES, sizeof *grown);
        for (uint32_t i = 0; i < home->count / BOX_LANES; i++) grown[i] = home->packs[i];
        free(home->packs);
        home->packs = grown;
    }
    store(tree, home, home->count++, item, bounds);
}

static uint32_t item_at(const cell *home, uint32_t slot) {
    return home->packs[slot / BOX_LANES].items[slot % BOX_LANES];
}

static float_box box_at(const cell *home, uint32_t slot) {
    return box_pack_lane(&home->packs[slot / BOX_LANES].boxes, slot % BOX_LANES);
}

static void vacate(octree *tree, cell *home, uint32_t slot) {
    if (slot == --home->count) return;
    float_box last = box_at(home, home->count);
    store(tree, home, slot, item_at(home, home->count), &last);
}

static void split(octree *tree, cell *parent) {
    parent->children = bench_allocate(1, sizeof *parent->children);
    for (int octant = 0; octant < BOX_LANES; octant++) {
        cell *child = &parent->children->cells[octant];
        child->half = parent->half / 2;
        for (int axis = 0; axis < 3; axis++)
            child->center[axis] =
                parent->center[axis] + (octant >> axis & 1 ? 1 : -1) * child->half;
        float_box loose = loose_bounds(child);
        put_lane(&parent->children->bounds, octant, &loose);
    }
    for (uint32_t slot = parent->count; slot--;) {
        float_box bounds = box_at(parent, slot);
        cell *child = descend(parent, &bounds);
        if (!child) continue;
        append(tree, child, item_at(parent, slot), &bounds);
        vacate(tree, parent, slot);
    }
}

void octree_set(octree *tree, uint32_t item, const float_box *bounds) {
    place old = tree->places[item];
    if (old.home && old.home != &tree->root && fits(old.home, bounds)) {
        put_lane(&old.home->packs[old.slot / BOX_LANES].boxes, old.slot % BOX_LANES, bounds);
        return;
    }
    if (old.home) vacate(tree, old.home, old.slot);
    cell *home = &tree->root;
    for (cell *child; (child = descend(home, bounds));) home = child;
    append(tree, home, item, bounds);
    if (!home->children && home->count > CROWD && home->half > tree->least_half) split(tree, home);
}

octree *octree_create(const box *space, size_t capacity) {
    vector size = box_half_size(space);
    float half = MAX(size.x, MAX(size.y, size.z));
    octree *tree = bench_allocate(1, sizeof *tree);
    /* From the corner, so that flat scenes do not straddle the middle and use twice the cells. */
    tree->root =
        (cell){{space->min.x + half, space->min.y + half, space->min.z + half}, .half = half};
    tree->least_half = half / (1 << MOST_DEPTH);
    tree->places = bench_allocate(capacity, sizeof *tree->places);
    return tree;
}

static void cell_deinit(cell *of) {
    for (int i = 0; of->children && i < BOX_LANES; i++) cell_deinit(&of->children->cells[i]);
    free(of->children);
    free(of->packs);
}

void octree_destroy(octree *tree) {
    if (!tree) return;
    cell_deinit(&tree->root);
    free(tree->places);
    free(tree);
}

/* A bit for each lane in use, of the pack that starts at `slot`. */
static unsigned lanes_from(const cell *home, uint32_t slot) {
    return (1u << MIN(home->count - slot, BOX_LANES)) - 1;
}

/* ---- By region ---- */

typedef struct {
    const box_search *search;
    float sides[REGION_MOST_SIDES][4];
} searcher;

/* A bit for each lane whose innermost corner, or else its outermost, is inside every side. */
static unsigned lanes_inside(const searcher *with, const box_pack *pack, bool innermost) {
    float least[BOX_LANES] = {0};
    for (int i = 0; i < with->search->within->side_count; i++) {
        const float *side = with->sides[i], *at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = (side[axis] > 0) == innermost ? pack->max[axis] : pack->min[axis];
#pragma GCC unroll 1
        for (int lane = 0; lane < BOX_LANES; lane++) {
            float depth = side[0] * at[0][lane] + side[1] * at[1][lane] + side[2] * at[2][lane];
            least[lane] = MIN(least[lane], depth + side[3]);
        }
    }
    unsigned lanes = 0;
    for (int lane = 0; lane < BOX_LANES; lane++) lanes |= (unsigned)(least[lane] >= 0) << lane;
    return lanes;
}

static void search_cell(const searcher *with, const cell *home, bool inside) {
    for (uint32_t slot = 0; slot < home->count; slot += BOX_LANES) {
        const item_pack *pack = &home->packs[slot / BOX_LANES];
        unsigned lanes = lanes_from(home, slot);
        if (!inside) lanes &= lanes_inside(with, &pack->boxes, true);
        for (; lanes; lanes &= lanes - 1)
            with->search->take(with->search->context, pack->items[__builtin_ctz(lanes)]);
    }
    const cell_family *family = home->children;
    if (!family) return;
    unsigned touching = family->used & (inside ? ~0u : lanes_inside(with, &family->bounds, true));
    unsigned held = inside ? ~0u : lanes_inside(with, &family->bounds, false);
    for (; touching; touching &= touching - 1) {
        int lane = __builtin_ctz(touching);
        search_cell(with, &family->cells[lane], held >> lane & 1);
    }
}

void octree_search(const octree *tree, const box_search *search) {
    searcher with = {.search = search};
    for (int i = 0; i < search->within->side_count; i++) {
        half_space side = search->within->sides[i];
        with.sides[i][0] = side.normal.x;
        with.sides[i][1] = side.normal.y;
        with.sides[i][2] = side.normal.z;
        with.sides[i][3] = side.offset;
    }
    search_cell(&with, &tree->root, false);
}

/* ---- Along a ray ---- */

typedef struct {
    float origin[3], inverse[3];
    int first_octant;
    const double *limit;
    void (*visit)(void *context, uint32_t item);
    void *context;
} caster;

/* A bit for each lane that the ray enters by its limit. */
static unsigned lanes_crossed(const caster *with, const box_pack *pack, float *restrict entries) {
    float exits[BOX_LANES], limit = (float)MIN(*with->limit, 1e38);
    const float *in[3], *out[3];
    for (int axis = 0; axis < 3; axis++) {
        in[axis] = with->inverse[axis] < 0 ? pack->max[axis] : pack->min[axis];
        out[axis] = with->inverse[axis] < 0 ? pack->min[axis] : pack->max[axis];
    }
#pragma GCC unroll 1
    for (int lane = 0; lane < BOX_LANES; lane++) {
        float entry = 0, exit = limit;
        for (int axis = 0; axis < 3; axis++) {
            float enters = (in[axis][lane] - with->origin[axis]) * with->inverse[axis];
            float leaves = (out[axis][lane] - with->origin[axis]) * with->inverse[axis];
            entry = MAX(entry, enters);
            exit = MIN(exit, leaves);
        }
        entries[lane] = entry, exits[lane] = exit;
    }
    unsigned lanes = 0;
    for (int lane = 0; lane < BOX_LANES; lane++)
        lanes |= (unsigned)(entries[lane] <= exits[lane]) << lane;
    return lanes;
}

/* The children come first, from the nearest, so that a hit there spares tests of larger items. */
static void cast_cell(const caster *with, const cell *home) {
    float entries[BOX_LANES];
    const cell_family *family = home->children;
    unsigned crossed = family ? family->used & lanes_crossed(with, &family->bounds, entries) : 0;
    for (int i = 0; crossed && i < BOX_LANES; i++) {
        int lane = i ^ with->first_octant;
        if (crossed >> lane & 1 && entries[lane] <= *with->limit)
            cast_cell(with, &family->cells[lane]);
    }
    for (uint32_t slot = 0; slot < home->count; slot += BOX_LANES) {
        const item_pack *pack = &home->packs[slot / BOX_LANES];
        unsigned lanes = lanes_from(home, slot) & lanes_crossed(with, &pack->boxes, entries);
        for (; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            if (entries[lane] <= *with->limit) with->visit(with->context, pack->items[lane]);
        }
    }
}

void octree_cast(const octree *tree, const ray *along, const double *limit,
                 void (*visit)(void *context, uint32_t item), void *context) {
    vector from = along->origin, to = along->direction;
    caster with = {{from.x, from.y, from.z},
                   {1 / to.x, 1 / to.y, 1 / to.z},
                   (to.x < 0) | (to.y < 0) << 1 | (to.z < 0) << 2,
                   limit,
                   visit,
                   context};
    cast_cell(&with, &tree->root);
}
