#include "server/scene/paths.h"

#include "protocol/text.h"

static wire_span last_step(wire_span path) {
    const char *text = path.data;
    size_t start = path.size;
    while (start && text[start - 1] != '/') start--;
    return (wire_span){text + start, path.size - start};
}

/* Of what follows the last slash, which a name and any path to it have in common. */
static uint32_t hash_of_end(wire_span text) {
    uint32_t hash = 1;
    wire_span end = last_step(text);
    const uint8_t *bytes = end.data;
    for (size_t i = end.size; i; i--) hash = (hash ^ bytes[i - 1]) * 16777619u;
    return hash ? hash : 1;
}

node_name *paths_create_name(graph *tree, wire_span text) {
    node_name *name = id_map_reserve(&tree->names) ? calloc(1, sizeof *name + text.size + 1) : NULL;
    if (name) memcpy(name->text, text.data, text.size);
    return name;
}

static void unlink_name(graph *tree, const node_name *name) {
    uint32_t hash = hash_of_end(wire_text(name->text));
    tree->slashed_names -= strchr(name->text, '/') != NULL;
    if (name->next) graph_ties(tree, name->next)->name->previous = name->previous;
    if (name->previous)
        graph_ties(tree, name->previous)->name->next = name->next;
    else if (name->next)
        id_map_set(&tree->names, hash, name->next);
    else
        id_map_remove(&tree->names, hash);
}

void paths_rename(graph *tree, uint32_t place, node_name *name) {
    node_ties *named = graph_ties(tree, place);
    if (named->name) unlink_name(tree, named->name);
    free(named->name);
    named->name = name;
    if (!name) return;
    uint32_t hash = hash_of_end(wire_text(name->text));
    tree->slashed_names += strchr(name->text, '/') != NULL;
    name->next = id_map_get(&tree->names, hash);
    if (name->next) graph_ties(tree, name->next)->name->previous = place;
    id_map_set(&tree->names, hash, place);
}

char *paths_create_text(const graph *tree, uint32_t place) {
    size_t end = 0;
    for (uint32_t at = place; at != GRAPH_ROOT; at = graph_node(tree, at)->parent)
        if (graph_ties(tree, at)->name) end += strlen(graph_ties(tree, at)->name->text) + 1;
    char *text = calloc(end + 1, 1);
    for (uint32_t at = place; text && end; at = graph_node(tree, at)->parent) {
        const node_name *name = graph_ties(tree, at)->name;
        if (!name) continue;
        size_t length = strlen(name->text);
        end -= length + 1;
        memcpy(text + end, name->text, length);
        if (end) text[end - 1] = '/';
    }
    return text;
}

/* Matched from the end, a name at a time, so that a name may itself hold a slash. */
static bool matches(const graph *tree, uint32_t place, wire_span path, bool whole) {
    const char *text = path.data;
    size_t left = path.size;
    for (bool last = true; place != GRAPH_ROOT; place = graph_node(tree, place)->parent) {
        const node_ties *step = graph_ties(tree, place);
        if (graph_node(tree, place)->flags & NODE_ORPHANED) return false;
        if (!step->name) continue;
        const char *name = step->name->text;
        if (!last && (!left || text[--left] != '/')) return false;
        size_t length = strlen(name);
        if (length > left || memcmp(text + left - length, name, length) != 0) return false;
        left -= length;
        last = false;
        if (!left && !whole) return true;
    }
    return !left || (left == 1 && *text == '/');
}

bool paths_ends_with(const graph *tree, uint32_t place, wire_span steps) {
    return matches(tree, place, steps, false);
}

static bool has_path(const graph *tree, uint32_t place, wire_span path) {
    return matches(tree, place, path, true);
}

static bool preferred(const graph *tree, uint32_t place, uint32_t other,
                      const scene_client *asker) {
    bool own = graph_ties(tree, place)->owner == asker;
    if (own != (graph_ties(tree, other)->owner == asker)) return own;
    return graph_node(tree, place)->order < graph_node(tree, other)->order;
}

static uint32_t first_named(const graph *tree, wire_span path) {
    return id_map_get(&tree->names, hash_of_end(path));
}

static uint32_t next_named(const graph *tree, uint32_t place) {
    return graph_ties(tree, place)->name->next;
}

/* The longest start of the path that ends in a rare name, or else all of it. In a fleet, that is
 * the robot and not its "base". A name with a slash could end anywhere, and so rules this out. */
static wire_span rare_start(const graph *tree, wire_span path) {
    enum { RARE = 16 };
    const char *text = path.data;
    for (wire_span start = path; start.size && !tree->slashed_names; start.size--) {
        if (start.size < path.size && text[start.size] != '/') continue;
        int count = 0;
        for (uint32_t place = first_named(tree, start); place && count <= RARE;
             place = next_named(tree, place))
            count++;
        if (count <= RARE) return start;
    }
    return path;
}

uint32_t paths_find(const graph *tree, wire_span path, const scene_client *asker) {
    wire_span start = rare_start(tree, path);
    uint32_t best = 0;
    for (uint32_t top = first_named(tree, start), next; top; top = next) {
        next = next_named(tree, top);
        if (!has_path(tree, top, start)) continue;
        for (uint32_t place = top; place;
             place = start.size < path.size ? graph_next(tree, place, top) : 0)
            if (graph_ties(tree, place)->name && has_path(tree, place, path) &&
                (!best || preferred(tree, place, best, asker)))
                best = place;
    }
    return best;
}

uint32_t paths_find_alike(const graph *tree, wire_span path) {
    uint32_t place = first_named(tree, path);
    return place && paths_ends_with(tree, place, last_step(path)) ? place : 0;
}
