#include "server/scene/box_tree.h"

#include <string.h>

static uint32_t packs_for(uint32_t lanes) {
    return (lanes + BOX_LANES - 1) / BOX_LANES;
}

static void set_lane(box_pack *packs, size_t index, const float_box *bounds) {
    box_pack *pack = &packs[index / BOX_LANES];
    for (int axis = 0; axis < 3; axis++) {
        pack->min[axis][index % BOX_LANES] = bounds->min[axis];
        pack->max[axis][index % BOX_LANES] = bounds->max[axis];
    }
}

static float_box slot_box(const box_tree *tree, size_t slot) {
    return box_pack_lane(&tree->packs[slot / BOX_LANES], slot % BOX_LANES);
}

static float_box pack_bounds(const box_pack *pack) {
    float_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        float min[4], max[4];
        for (int i = 0; i < 4; i++) {
            min[i] = MIN(pack->min[axis][i], pack->min[axis][i + 4]);
            max[i] = MAX(pack->max[axis][i], pack->max[axis][i + 4]);
        }
        bounds.min[axis] = MIN(MIN(min[0], min[1]), MIN(min[2], min[3]));
        bounds.max[axis] = MAX(MAX(max[0], max[1]), MAX(max[2], max[3]));
    }
    return bounds;
}

static void mark_slot(box_tree *tree, uint32_t slot) {
    uint32_t pack = slot / BOX_LANES;
    if (!tree->marks[pack]) tree->stale[tree->stale_count++] = pack;
    tree->marks[pack] = true;
}

void box_tree_deinit(box_tree *tree) {
    free(tree->packs);
    free(tree->items);
    free(tree->slots);
    free(tree->marks);
    free(tree->stale);
    *tree = (box_tree){0};
}

void box_tree_destroy(box_tree *tree) {
    if (tree) box_tree_deinit(tree);
    free(tree);
}

static bool allocate(box_tree *tree, uint32_t capacity) {
    tree->capacity = capacity;
    tree->height = 0;
    for (uint32_t lanes = capacity; !tree->height || lanes > 1; tree->height++) {
        lanes = packs_for(lanes);
        tree->level_starts[tree->height + 1] = tree->level_starts[tree->height] + lanes;
    }
    size_t pack_count = tree->level_starts[tree->height];
    tree->packs = malloc(pack_count * sizeof *tree->packs);
    tree->items = malloc(capacity * sizeof *tree->items);
    tree->slots = calloc(capacity, sizeof *tree->slots);
    tree->marks = calloc(pack_count, sizeof *tree->marks);
    tree->stale = malloc(packs_for(capacity) * sizeof *tree->stale);
    tree->stale_count = 0;
    for (size_t i = 0; tree->packs && i < pack_count * BOX_LANES; i++)
        set_lane(tree->packs, i, &FLOAT_BOX_EMPTY);
    return tree->packs && tree->items && tree->slots && tree->marks && tree->stale;
}

bool box_tree_reserve(box_tree *tree, size_t count) {
    if (count <= tree->capacity) return true;
    box_tree grown = *tree;
    if (!allocate(&grown, (uint32_t)MAX(count, tree->capacity + tree->capacity / 4))) {
        box_tree_deinit(&grown);
        return false;
    }
    if (tree->capacity) {
        memcpy(grown.packs, tree->packs, tree->level_starts[1] * sizeof *grown.packs);
        memcpy(grown.items, tree->items, tree->slot_count * sizeof *grown.items);
        memcpy(grown.slots, tree->slots, tree->capacity * sizeof *grown.slots);
    }
    for (uint32_t slot = 0; slot < grown.slot_count; slot += BOX_LANES) mark_slot(&grown, slot);
    box_tree_deinit(tree);
    *tree = grown;
    return true;
}

/* The latest slot to be freed is reused first, so things that come and go stay in one place. */
static uint32_t take_slot(box_tree *tree, uint32_t item) {
    uint32_t slot = tree->free_count ? tree->first_free : tree->slot_count++;
    if (tree->free_count)
        tree->first_free = tree->items[slot], tree->free_count--;
    else
        tree->unsorted++;
    tree->items[slot] = item;
    tree->slots[item] = slot + 1;
    return slot;
}

void box_tree_set(box_tree *tree, uint32_t item, const float_box *bounds) {
    bool empty = bounds->min[0] > bounds->max[0];
    bool present = item < tree->capacity && tree->slots[item];
    if (empty && !present) return;

    uint32_t slot = present ? tree->slots[item] - 1 : take_slot(tree, item);
    if (empty) {
        tree->slots[item] = 0;
        tree->items[slot] = tree->first_free;
        tree->first_free = slot;
        tree->free_count++;
    }
    set_lane(tree->packs, slot, bounds);
    mark_slot(tree, slot);
    tree->moves++;
}

/* If many packs are marked, they are listed again in the order of memory. */
static void order_stale(box_tree *tree) {
    if (tree->stale_count < tree->level_starts[1] / 8) return;
    tree->stale_count = 0;
    for (uint32_t pack = 0; pack < tree->level_starts[1]; pack++)
        if (tree->marks[pack]) tree->stale[tree->stale_count++] = pack;
}

HOT_LOOP static void refit(box_tree *tree) {
    order_stale(tree);
    for (int level = 0; level < tree->height; level++) {
        uint32_t start = tree->level_starts[level], above = tree->level_starts[level + 1];
        uint32_t count = tree->stale_count;
        tree->stale_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t pack = tree->stale[i], parent = pack / BOX_LANES;
            float_box bounds = pack_bounds(&tree->packs[start + pack]);
            tree->marks[start + pack] = false;
            if (level + 1 == tree->height) {
                tree->bounds = bounds;
                continue;
            }
            set_lane(tree->packs + above, pack, &bounds);
            if (!tree->marks[above + parent]) tree->stale[tree->stale_count++] = parent;
            tree->marks[above + parent] = true;
        }
    }
}

/* ---- Sorting the slots ---- */

typedef struct {
    float center[3];
    uint32_t slot;
} sorted_item;

static int widest_axis(const sorted_item *items, size_t count) {
    float_box spread = FLOAT_BOX_EMPTY;
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            spread.min[axis] = MIN(spread.min[axis], items[i].center[axis]);
            spread.max[axis] = MAX(spread.max[axis], items[i].center[axis]);
        }
    int widest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (spread.max[axis] - spread.min[axis] > spread.max[widest] - spread.min[widest])
            widest = axis;
    return widest;
}

/* Puts the `split` lowest items first. The pivot is scattered so that no order of input is slow. */
static void select_lowest(sorted_item *items, ptrdiff_t count, ptrdiff_t split, int axis) {
    uint64_t scatter = (uint64_t)count;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        scatter = scatter * UINT64_C(6364136223846793005) + 1;
        float pivot =
            items[low + (ptrdiff_t)((scatter >> 32) * (uint64_t)(high - low) >> 32)].center[axis];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (items[left].center[axis] < pivot) left++;
            while (items[right].center[axis] > pivot) right--;
            if (left > right) break;
            sorted_item swapped = items[left];
            items[left++] = items[right];
            items[right--] = swapped;
        }
        if (right < split) low = left;
        if (split < left) high = right;
    }
}

/* Halves the items across their widest spread, at a boundary between whole subtrees. */
static void arrange(sorted_item *items, size_t count) {
    while (count > BOX_LANES) {
        size_t subtree = BOX_LANES;
        while (subtree * BOX_LANES < count) subtree *= BOX_LANES;
        size_t split = (count + subtree - 1) / subtree / 2 * subtree;
        select_lowest(items, (ptrdiff_t)count, (ptrdiff_t)split, widest_axis(items, count));
        arrange(items, split);
        items += split;
        count -= split;
    }
}

static size_t gather(const box_tree *tree, sorted_item *items) {
    size_t count = 0;
    for (uint32_t slot = 0; slot < tree->slot_count; slot++) {
        float_box bounds = slot_box(tree, slot);
        if (bounds.min[0] > bounds.max[0]) continue;
        for (int axis = 0; axis < 3; axis++)
            items[count].center[axis] = bounds.min[axis] + bounds.max[axis];
        items[count++].slot = slot;
    }
    return count;
}

/* Without the memory to sort, the tree is slower and still right. */
static void sort_slots(box_tree *tree) {
    sorted_item *items = malloc(tree->slot_count * sizeof *items);
    box_tree sorted = {0};
    if (items && allocate(&sorted, tree->capacity)) {
        size_t count = gather(tree, items);
        arrange(items, count);
        for (size_t i = 0; i < count; i++) {
            float_box bounds = slot_box(tree, items[i].slot);
            box_tree_set(&sorted, tree->items[items[i].slot], &bounds);
        }
        refit(&sorted);
        box_tree unsorted = *tree;
        *tree = sorted;
        sorted = unsorted;
    }
    box_tree_deinit(&sorted);
    free(items);
}

/* How much the lowest packs exceed their largest members, so that one huge box hides nothing. */
HOT_LOOP static double looseness(const box_tree *tree) {
    double sum = 0;
    for (uint32_t index = 0; index < packs_for(tree->slot_count); index++) {
        const box_pack *pack = &tree->packs[index];
        float_box bounds = slot_box(tree, (size_t)tree->level_starts[1] * BOX_LANES + index);
        for (int axis = 0; axis < 3; axis++) {
            float largest = 0;
            for (int lane = 0; lane < BOX_LANES; lane++)
                largest = MAX(largest, pack->max[axis][lane] - pack->min[axis][lane]);
            sum += MAX(bounds.max[axis] - bounds.min[axis] - largest, 0);
        }
    }
    return sum;
}

static void sort_afresh(box_tree *tree) {
    sort_slots(tree);
    tree->unsorted = tree->moves = 0;
    tree->sorted_looseness = looseness(tree);
}

void box_tree_tighten(box_tree *tree) {
    if (!tree->moves || tree->slot_count <= BOX_LANES) return;
    tree->moves = 0;
    if (looseness(tree) > 2 * tree->sorted_looseness) sort_afresh(tree);
}

void box_tree_refresh(box_tree *tree) {
    if (!tree->stale_count) return;
    refit(tree);
    if (tree->slot_count <= BOX_LANES) return;
    /* Each of these is paid for by the changes that led to it. */
    if (tree->unsorted > tree->slot_count / 8 || tree->free_count > tree->slot_count / 2)
        sort_afresh(tree);
    else if (tree->moves >= tree->slot_count / 8)
        box_tree_tighten(tree);
}
