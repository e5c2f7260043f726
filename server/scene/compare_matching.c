#include "server/scene/compare_matching.h"

#include "protocol/text.h"
#include "server/scene/paths.h"
#include "server/scene/world.h"

#include <inttypes.h>
#include <stdio.h>

/* What namesakes share. */
typedef struct {
    uint32_t sort;
    const char *name, *client;
} identity;

static uint32_t sort_of(const node *of, const node_ties *ties) {
    return ties->lens ? 1 : ties->lamp ? 2 : of->flags & NODE_DRAW ? 3 : 0;
}

static identity identity_of(const graph *tree, uint32_t place) {
    const node_ties *ties = graph_ties(tree, place);
    return (identity){sort_of(graph_node(tree, place), ties), node_name_text(ties),
                      ties->owner->name};
}

static bool are_namesakes(identity a, identity b) {
    return a.sort == b.sort && !strcmp(a.name, b.name) && !strcmp(a.client, b.client);
}

static bool still_holds(const matching *pairs, const graph *first, const graph *second) {
    if (first->alive != second->alive || pairs->count != first->nodes.count) return false;
    for (uint32_t place = 1; place < pairs->count; place++) {
        const node *a = graph_node(first, place);
        const partner *pair = &pairs->items[place];
        if (!(a->flags & NODE_ALIVE)) continue;
        if (a->order != pair->orders[0] || pair->place >= second->nodes.count) return false;
        const node *b = graph_node(second, pair->place);
        if (b->order != pair->orders[1] || pairs->items[a->parent].place != b->parent ||
            !are_namesakes(identity_of(first, place), identity_of(second, pair->place)))
            return false;
    }
    return true;
}

/* ---- Matching afresh ---- */

typedef struct {
    uint64_t key;     /* a hash of what namesakes share */
    uint64_t beneath; /* and one of the keys in its subtree, in any order */
    uint64_t order;
    uint32_t place;
} candidate;

typedef struct {
    const graph *tree;
    ARRAY(uint32_t) walk;   /* parents first */
    ARRAY(candidate) nodes; /* by place */
    ARRAY(candidate) children;
} side;

static uint64_t mix(uint64_t a, uint64_t b) {
    return recording_digest_of((wire_span){(uint64_t[]){a, b}, 2 * sizeof a}).low;
}

static uint64_t key_of(identity of) {
    return mix(recording_digest_of(wire_text(of.name)).low + of.sort,
               recording_digest_of(wire_text(of.client)).low);
}

static bool survey(side *of) {
    const graph *tree = of->tree;
    size_t count = MAX(tree->nodes.count, 1);
    if (!array_reserve(&of->walk, count) || !array_reserve(&of->nodes, count) ||
        !array_reserve(&of->children, count))
        return false;
    of->walk.items[of->walk.count++] = GRAPH_ROOT;
    of->nodes.items[GRAPH_ROOT] = (candidate){0};
    for (uint32_t place = GRAPH_ROOT; (place = graph_next(tree, place, GRAPH_ROOT));) {
        const node *each = graph_node(tree, place);
        of->walk.items[of->walk.count++] = place;
        of->nodes.items[place] =
            (candidate){key_of(identity_of(tree, place)), 0, each->order, place};
    }
    for (size_t i = of->walk.count; i-- > 1;) {
        const candidate *child = &of->nodes.items[of->walk.items[i]];
        of->nodes.items[graph_node(tree, child->place)->parent].beneath +=
            mix(child->key, child->beneath);
    }
    return true;
}

static int rank(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_likeness(const candidate *a, const candidate *b) {
    return a->key != b->key ? rank(a->key, b->key) : rank(a->beneath, b->beneath);
}

static int by_likeness_and_age(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return by_likeness(a, b) ? by_likeness(a, b) : rank(a->order, b->order);
}

/* Leaves only the children that found no partner, with what lies beneath them forgotten. */
static void pair_alike(side *sides, matching *pairs) {
    size_t at[2] = {0}, kept[2] = {0}, counts[2];
    for (int i = 0; i < 2; i++) {
        counts[i] = sides[i].children.count;
        if (counts[i] > 1)
            qsort(sides[i].children.items, counts[i], sizeof(candidate), by_likeness_and_age);
    }
    while (at[0] < counts[0] || at[1] < counts[1]) {
        const candidate *a = &sides[0].children.items[at[0]], *b = &sides[1].children.items[at[1]];
        int sign = at[0] == counts[0] ? 1 : at[1] == counts[1] ? -1 : by_likeness(a, b);
        if (!sign) {
            pairs->items[a->place] = (partner){b->place, {a->order, b->order}};
            at[0]++, at[1]++;
            continue;
        }
        int i = sign > 0;
        candidate left = sides[i].children.items[at[i]++];
        left.beneath = 0;
        sides[i].children.items[kept[i]++] = left;
    }
    for (int i = 0; i < 2; i++) sides[i].children.count = kept[i];
}

static void list_children(side *of, uint32_t parent) {
    of->children.count = 0;
    for (uint32_t place = graph_node(of->tree, parent)->first_child; place;
         place = graph_node(of->tree, place)->next_sibling)
        of->children.items[of->children.count++] = of->nodes.items[place];
}

static lone_node oldest_left(const side *sides) {
    int i = !sides[0].children.count;
    const candidate *oldest = NULL;
    array_each(each, &sides[i].children)
        if (!oldest || each->order < oldest->order) oldest = each;
    return (lone_node){i, oldest ? oldest->place : 0};
}

static lone_node pair_all(side *sides, matching *pairs) {
    array_each(parent, &sides[0].walk) {
        list_children(&sides[0], *parent);
        list_children(&sides[1], pairs->items[*parent].place);
        pair_alike(sides, pairs);
        pair_alike(sides, pairs); /* what is left, by name alone */
        lone_node lone = oldest_left(sides);
        if (lone.place) return lone;
    }
    return (lone_node){0};
}

bool matching_update(matching *pairs, const graph *first, const graph *second, lone_node *lone) {
    *lone = (lone_node){0};
    if (still_holds(pairs, first, second)) return true;
    side sides[2] = {{.tree = first}, {.tree = second}};
    bool ready = array_reserve(pairs, first->nodes.count) && survey(&sides[0]) && survey(&sides[1]);
    if (ready) {
        pairs->count = first->nodes.count;
        memset(pairs->items, 0, pairs->count * sizeof *pairs->items);
        *lone = pair_all(sides, pairs);
    }
    for (int i = 0; i < 2; i++) {
        array_deinit(&sides[i].walk);
        array_deinit(&sides[i].nodes);
        array_deinit(&sides[i].children);
    }
    return ready;
}

/* ---- Paths ---- */

uint32_t node_find_namesake(const graph *tree, const graph *home, uint32_t place) {
    if (!graph_ties(home, place)->name) return 0;
    identity wanted = identity_of(home, place);
    uint32_t found = 0, count = 0;
    for (uint32_t each = GRAPH_ROOT; (each = graph_next(tree, each, GRAPH_ROOT));)
        if (are_namesakes(identity_of(tree, each), wanted)) found = each, count++;
    return count == 1 ? found : 0;
}

static void write_step(const graph *tree, uint32_t at, char *text, size_t size) {
    static const char *const SORTS[] = {"", "camera", "light", "draw"};
    const node *of = graph_node(tree, at);
    identity own = identity_of(tree, at);
    bool named = graph_ties(tree, at)->name;
    uint32_t number = 1;
    for (uint32_t place = graph_node(tree, of->parent)->first_child; place;
         place = graph_node(tree, place)->next_sibling)
        number += graph_node(tree, place)->order < of->order &&
                  are_namesakes(identity_of(tree, place), own);
    wire_text_copy(text, size - sizeof "#4294967295",
                   wire_text(named ? own.name : SORTS[own.sort]));
    if (!named || number > 1)
        snprintf(text + strlen(text), size - strlen(text), "#%" PRIu32, number);
}

/* From the end, so that a path that is too long loses its start. */
void node_write_path(const graph *tree, uint32_t place, char *text, size_t size) {
    static const char CUT[] = "...";
    size_t start = size - 1;
    text[start] = '\0';
    for (; place; place = graph_node(tree, place)->parent) {
        char step[256];
        write_step(tree, place, step, sizeof step);
        size_t length = strlen(step);
        if (text[start]) text[--start] = '/';
        bool fits = length + sizeof CUT <= start;
        start -= fits ? length : strlen(CUT);
        memcpy(text + start, fits ? step : CUT, fits ? length : strlen(CUT));
        if (!fits) break;
    }
    memmove(text, text + start, size - start);
}
