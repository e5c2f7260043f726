#include "server/scene/paths.h"

#include <string.h>

/* Matched from the end, a name at a time, so that a name may itself hold a slash. */
static bool has_path(const graph *tree, uint32_t place, wire_span path) {
    const char *text = path.data;
    size_t left = path.size;
    for (bool last = true; place != GRAPH_ROOT; place = graph_node(tree, place)->parent) {
        const char *name = graph_node(tree, place)->name;
        if (!name) continue;
        if (!last && (!left || text[--left] != '/')) return false;
        size_t length = strlen(name);
        if (length > left || memcmp(text + left - length, name, length) != 0) return false;
        left -= length;
        last = false;
    }
    return !left || (left == 1 && *text == '/');
}

static bool preferred(const node *candidate, const node *other, const scene_client *asker) {
    if ((candidate->owner == asker) != (other->owner == asker)) return candidate->owner == asker;
    return candidate->order < other->order;
}

uint32_t paths_find(const graph *tree, wire_span path, const scene_client *asker) {
    uint32_t best = 0;
    for (uint32_t place = 1; place < tree->nodes.count; place++)
        if (graph_node(tree, place)->name && has_path(tree, place, path) &&
            (!best || preferred(graph_node(tree, place), graph_node(tree, best), asker)))
            best = place;
    return best;
}
