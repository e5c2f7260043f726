#include "server/scene/node_keys.h"

#include "server/scene/prefab_copy.h"
#include "server/scene/world.h"

#include <string.h>
#include <xxhash.h>

enum { SEAT_SHIFT = 48, ID_SHIFT = 16, MOST_PARTS = UINT16_MAX };

_Static_assert(WIRE_LEAST_KEY == UINT64_C(1) << SEAT_SHIFT, "seats count from 1");

static scene_client *seated_at(const world *home, uint16_t seat) {
    array_each(member, &home->clients)
        if ((*member)->seat == seat) return *member;
    return NULL;
}

/* This waits until a client has nodes, for by then its namesake has gone and left the seat free. */
static void give_seats(world *home) {
    array_each(member, &home->clients) {
        if ((*member)->seat || !(*member)->node_count || home->clients.count >= UINT16_MAX)
            continue;
        uint16_t seat = (uint16_t)XXH3_64bits((*member)->name, strlen((*member)->name));
        while (!seat || seated_at(home, seat)) seat++;
        (*member)->seat = seat;
    }
}

/* None for a node that holds no copy. */
static size_t part_count(const node *holder) {
    const prefab_copy *copy = holder->more ? holder->more->copy : NULL;
    return copy ? MIN(copy->source->home.nodes.nodes.count, MOST_PARTS + 1) : 0;
}

static bool is_part_at(const node *holder, const node *part, uint64_t index) {
    return index < part_count(holder) && holder->more->copy->parts[index].order == part->order;
}

/* 0 if it is not among them. */
static uint64_t part_index(const node *holder, const node *part) {
    uint64_t usual = part->order - holder->order; /* parts are made straight after their holder */
    if (is_part_at(holder, part, usual)) return usual;
    for (size_t index = 1; index < part_count(holder); index++)
        if (is_part_at(holder, part, index)) return index;
    return 0;
}

uint64_t node_key_of(world *home, const node *named) {
    const scene_client *owner = ties_of(&home->nodes, named)->owner;
    if (!owner) return 0;
    if (!owner->seat) give_seats(home);
    const node *holder = named;
    while (!named->id && holder->flags & NODE_PART)
        holder = graph_node(&home->nodes, holder->parent);
    uint64_t part = holder == named ? 0 : part_index(holder, named);
    if (!owner->seat || !holder->id || (holder != named && !part)) return 0;
    return (uint64_t)owner->seat << SEAT_SHIFT | (uint64_t)holder->id << ID_SHIFT | part;
}

uint32_t node_key_find(world *home, uint64_t key) {
    if (key < WIRE_LEAST_KEY) return 0;
    give_seats(home);
    const scene_client *owner = seated_at(home, (uint16_t)(key >> SEAT_SHIFT));
    uint32_t entry = owner ? id_map_get(&owner->objects.map, (uint32_t)(key >> ID_SHIFT)) : 0;
    uint16_t part = (uint16_t)key;
    if (!ids_is_node(entry)) return 0;
    if (!part) return ids_index(entry);
    const node *holder = graph_node(&home->nodes, ids_index(entry));
    if (part >= part_count(holder)) return 0;
    node_ref found = holder->more->copy->parts[part];
    return graph_follow(&home->nodes, found) ? found.place : 0;
}
