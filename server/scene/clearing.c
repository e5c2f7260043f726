/* Removes what departed clients have left behind. */
#include "protocol/text.h"
#include "server/log.h"
#include "server/scene/world.h"

static bool is_chosen(const scene_client *client, const wire_clear *args) {
    return client->departure &&
           (!wire_has(args->name) || wire_text_is(args->name.value, client->name)) &&
           (!wire_has(args->client) || args->client.value == client->number);
}

static void clear_world(scene *all, world *home, const wire_clear *args, wire_cleared *result) {
    size_t before = home->clients.count;
    for (size_t i = before; i-- > 0;) {
        scene_client *left = home->clients.items[i];
        if (!is_chosen(left, args)) continue;
        result->clients.value++;
        result->nodes.value += left->node_count;
        log_event(LOG_DEBUG, "client cleared", {"client", .number = left->number},
                  {"name", .text = left->name},
                  {"world", .text = world_entry(home, ENTRY_REMOVAL).world});
        world_remove_client(left);
    }
    bool removed_some = home->clients.count < before;
    if (removed_some) events_note_change(home);
    if (!removed_some && (wire_has(args->name) || wire_has(args->client))) return;
    /* An empty world is only kept for its count of commits, or while it is being recorded. */
    if (!home->clients.count && !home->own_recording) home->past.commits = 0;
    world_tidy(all, home);
}

void scene_clear(scene_client *asker, const wire_clear *args, wire_cleared *result) {
    scene *all = asker->all;
    size_t worlds = all->worlds.count;
    *result = (wire_cleared){WIRE_GIVEN(0), WIRE_GIVEN(0)};
    /* Backwards, since the last world takes the place of one that goes. */
    for (size_t i = worlds; i-- > 0;) {
        world *home = all->worlds.items[i];
        if (!wire_has(args->world) || (home->name && wire_text_is(args->world.value, home->name)))
            clear_world(all, home, args, result);
    }
    if (result->clients.value || all->worlds.count < worlds)
        log_event(LOG_INFO, "cleared", {"by", .number = asker->number},
                  {"clients", .number = result->clients.value},
                  {"nodes", .number = result->nodes.value},
                  {"worlds", .number = worlds - all->worlds.count});
}
