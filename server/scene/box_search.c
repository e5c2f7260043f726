#include "server/scene/box_search.h"

/* The loops over BOX_LANES are free of branches, so that the compiler makes them SIMD. */

/* ---- By region ---- */

typedef struct {
    const box_tree *tree;
    const box_search *search;
    float sides[REGION_MOST_SIDES][4];
} searcher;

/* For each lane: how far its innermost and its outermost corner lie inside the worst side. */
HOT_LOOP static void measure_lanes(const searcher *with, const box_pack *pack,
                                   float *restrict innermost, float *restrict outermost) {
    for (int i = 0; i < with->search->within->side_count; i++) {
        const float *side = with->sides[i];
        const float *in[3], *out[3];
        for (int axis = 0; axis < 3; axis++) {
            in[axis] = side[axis] > 0 ? pack->max[axis] : pack->min[axis];
            out[axis] = side[axis] > 0 ? pack->min[axis] : pack->max[axis];
        }
#pragma GCC unroll 1
        for (int lane = 0; lane < BOX_LANES; lane++) {
            float best = side[0] * in[0][lane] + side[1] * in[1][lane] + side[2] * in[2][lane];
            float worst = side[0] * out[0][lane] + side[1] * out[1][lane] + side[2] * out[2][lane];
            innermost[lane] = MIN(innermost[lane], best + side[3]);
            outermost[lane] = MIN(outermost[lane], worst + side[3]);
        }
    }
}

static void take_slots(const searcher *with, uint32_t first, uint32_t count) {
    const box_tree *tree = with->tree;
    if (with->search->take_all && !tree->free_count) {
        with->search->take_all(with->search->context, tree->items + first,
                               MIN(count, tree->slot_count - first));
        return;
    }
    for (uint32_t slot = first; slot < MIN(first + count, tree->slot_count); slot++)
        if (tree->packs[slot / BOX_LANES].min[0][slot % BOX_LANES] < FLOAT_BOX_FAR)
            with->search->take(with->search->context, tree->items[slot]);
}

/* Recurses only as deep as the tree is high. */
static void search_pack(const searcher *with, int level, uint32_t index, bool inside, bool judged) {
    const box_pack *pack = &with->tree->packs[with->tree->level_starts[level] + index];
    const box_search *search = with->search;
    float innermost[BOX_LANES] = {0}, outermost[BOX_LANES] = {0};
    if (!inside) measure_lanes(with, pack, innermost, outermost);

    uint32_t slots = 1u << 3 * level;
    for (uint32_t lane = 0; lane < BOX_LANES; lane++) {
        if (innermost[lane] < 0 || pack->min[0][lane] == FLOAT_BOX_FAR) continue;
        uint32_t child = index * BOX_LANES + lane;
        search_verdict verdict = SEARCH_TAKE;
        if (judged) {
            float_box bounds = box_pack_lane(pack, lane);
            verdict = search->judge(search->context, &bounds, slots);
        }
        if (verdict == SEARCH_SKIP) continue;
        if (!level || (verdict == SEARCH_TAKE && outermost[lane] >= 0))
            take_slots(with, child * slots, slots);
        else
            search_pack(with, level - 1, child, outermost[lane] >= 0, verdict == SEARCH_OPEN);
    }
}

void box_tree_search(const box_tree *tree, const box_search *search) {
    if (box_tree_is_empty(tree)) return;
    searcher with = {.tree = tree, .search = search};
    for (int i = 0; i < search->within->side_count; i++) {
        half_space side = search->within->sides[i];
        double length = vector_length(side.normal), shrink = length > 0 ? 1 / length : 1;
        double offset = side.offset * shrink;
        with.sides[i][0] = (float)(side.normal.x * shrink);
        with.sides[i][1] = (float)(side.normal.y * shrink);
        with.sides[i][2] = (float)(side.normal.z * shrink);
        with.sides[i][3] = (float)(offset + fabs(offset) * 1e-6);
    }
    search_pack(&with, tree->height - 1, 0, false, search->judge);
}

/* ---- Along a ray ---- */

enum { ALL_LANES = (1 << BOX_LANES) - 1 };

/* The origin is moved both ways by what floats can lose, which widens every box by as much. */
typedef struct {
    float entry_origin[3], exit_origin[3], inverse[3];
    size_t entry_side[3], exit_side[3]; /* where those faces' lanes are in a pack */
} slab_ray;

static slab_ray prepare_slabs(const ray *along) {
    const double origin[] = {along->origin.x, along->origin.y, along->origin.z};
    const double direction[] = {along->direction.x, along->direction.y, along->direction.z};

    slab_ray slabs;
    for (size_t axis = 0; axis < 3; axis++) {
        bool backwards = direction[axis] < 0;
        double sign = backwards ? -1 : 1, slack = fabs(origin[axis]) * 5e-7;
        slabs.inverse[axis] = (float)(sign / MAX(fabs(direction[axis]), 1e-36));
        slabs.entry_origin[axis] = (float)(origin[axis] + sign * slack);
        slabs.exit_origin[axis] = (float)(origin[axis] - sign * slack);
        size_t min = offsetof(box_pack, min) + axis * sizeof(float[BOX_LANES]);
        size_t max = offsetof(box_pack, max) + axis * sizeof(float[BOX_LANES]);
        slabs.entry_side[axis] = backwards ? max : min;
        slabs.exit_side[axis] = backwards ? min : max;
    }
    return slabs;
}

/* Returns a bit for each lane that the ray crosses. */
static unsigned cross_lanes(const slab_ray *slabs, const box_pack *pack, float limit,
                            float *restrict entries) {
    int crossed[BOX_LANES];
    const float *in[3], *out[3];
    for (int axis = 0; axis < 3; axis++) {
        in[axis] = (const float *)((const char *)pack + slabs->entry_side[axis]);
        out[axis] = (const float *)((const char *)pack + slabs->exit_side[axis]);
    }
#pragma GCC unroll 1
    for (int lane = 0; lane < BOX_LANES; lane++) {
        float entry = 0, exit = limit;
        for (int axis = 0; axis < 3; axis++) {
            float enters = (in[axis][lane] - slabs->entry_origin[axis]) * slabs->inverse[axis];
            float leaves = (out[axis][lane] - slabs->exit_origin[axis]) * slabs->inverse[axis];
            entry = MAX(entry, enters);
            exit = MIN(exit, leaves);
        }
        entries[lane] = entry;
        crossed[lane] = -(entry <= exit);
    }
    _Static_assert(BOX_LANES == 8, "a pack's comparisons are the signs of two float4");
    return float4_signs(float4_load(crossed)) | float4_signs(float4_load(crossed + 4)) << 4;
}

static const box_pack *pack_of(const box_tree *tree, crossing at) {
    return &tree->packs[tree->level_starts[at.level] + at.index];
}

static crossing lane_of(crossing pack, uint32_t lane, float entry) {
    return (crossing){entry, pack.index * BOX_LANES + lane, (int16_t)(pack.level - 1), ALL_LANES};
}

/* The nearest stays on top. Nothing below `bottom` moves. */
static void insert(crossing *stack, size_t bottom, size_t depth, crossing added) {
    for (; depth > bottom && stack[depth - 1].entry < added.entry; depth--)
        stack[depth] = stack[depth - 1];
    stack[depth] = added;
}

static crossing top_of(const box_tree *tree) {
    return (crossing){.level = (int16_t)(tree->height - 1), .lanes = ALL_LANES};
}

/* A little less than from the point to the box, so that rounding loses no hit. */
static float distance_to(const float_box *bounds, vector point) {
    const double from[] = {point.x, point.y, point.z};
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double gap = MAX(bounds->min[axis] - from[axis], from[axis] - bounds->max[axis]);
        gap = MAX(gap - fabs(from[axis]) * 5e-7, 0);
        squared += gap * gap;
    }
    return (float)(MIN(sqrt(squared), FLOAT_BOX_FAR) * (1 - 1e-5));
}

void box_tree_surround(const box_tree *tree, vector origin, surroundings *found) {
    crossing opened[MOST_SURROUNDING] = {top_of(tree)};
    size_t count = !box_tree_is_empty(tree);
    found->count = 0;
    for (size_t i = 0; i < count; i++) {
        crossing rest = {FLOAT_BOX_FAR, opened[i].index, opened[i].level, 0};
        for (uint32_t lane = 0; lane < BOX_LANES; lane++) {
            float_box bounds = box_pack_lane(pack_of(tree, rest), lane);
            if (bounds.min[0] == FLOAT_BOX_FAR) continue;
            float distance = distance_to(&bounds, origin);
            if (distance == 0 && rest.level && count < MOST_SURROUNDING) {
                opened[count++] = lane_of(rest, lane, 0);
            } else {
                rest.lanes |= 1u << lane;
                rest.entry = MIN(rest.entry, distance);
            }
        }
        if (rest.lanes) insert(found->packs, 0, found->count++, rest);
    }
}

/* Everything beneath `at`. A lane that is crossed alone, as most are, skips the stack. */
static void cast_from(const box_tree *tree, crossing at, const slab_ray *slabs, const double *limit,
                      box_visitor visit, void *context) {
    crossing stack[BOX_TREE_MOST_LEVELS * BOX_LANES];
    for (size_t depth = 0;;) {
        float entries[BOX_LANES], farthest = (float)(MIN(*limit, 1e38) * (1 + 1e-6));
        unsigned crossed = 0;
        if (at.level < 0)
            visit(context, tree->items[at.index]);
        else
            crossed = at.lanes & cross_lanes(slabs, pack_of(tree, at), farthest, entries);

        if (crossed && !(crossed & (crossed - 1))) {
            at = lane_of(at, (uint32_t)__builtin_ctz(crossed), 0);
            continue;
        }
        for (size_t bottom = depth; crossed; crossed &= crossed - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(crossed);
            insert(stack, bottom, depth++, lane_of(at, lane, entries[lane]));
        }
        while (depth && stack[depth - 1].entry > *limit) depth--;
        if (!depth) return;
        at = stack[--depth];
    }
}

HOT_LOOP void box_tree_cast(const box_tree *tree, const ray *along, const double *limit,
                            box_visitor visit, void *context) {
    if (box_tree_is_empty(tree)) return;
    slab_ray slabs = prepare_slabs(along);
    cast_from(tree, top_of(tree), &slabs, limit, visit, context);
}

HOT_LOOP void box_tree_cast_within(const box_tree *tree, const surroundings *around,
                                   const ray *along, const double *limit, box_visitor visit,
                                   void *context) {
    slab_ray slabs = prepare_slabs(along);
    double speed = vector_length(along->direction);
    for (size_t left = around->count; left; left--) {
        crossing nearest = around->packs[left - 1];
        if (nearest.entry > *limit * speed) return;
        cast_from(tree, nearest, &slabs, limit, visit, context);
    }
}
