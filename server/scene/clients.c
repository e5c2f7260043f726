/* Clients joining and leaving their worlds. */
#include "protocol/text.h"
#include "server/scene/costs.h"
#include "server/scene/nodes.h"
#include "server/scene/recording_entries.h"
#include "server/scene/sources.h"
#include "server/scene/world.h"

scene_client *world_add_client(scene *all, world *home, wire_span name, bool transient) {
    scene_client *client = malloc(sizeof *client);
    char *copied = wire_text_duplicate(name);
    account *payer = account_open(all, client);
    if (!client || !copied || !payer || !graph_ready(&home->nodes) ||
        !array_push(&home->clients, client)) {
        account_close(payer);
        free(client);
        free(copied);
        return NULL;
    }
    *client = (scene_client){
        .all = all,
        .home = home,
        .place = home->clients.count - 1,
        .name = copied,
        .payer = payer,
        .number = ++all->clients_made,
        .transient = transient,
        .departures_at_hello = home->departures,
    };
    home->emptied = 0;
    costs_count_client(client);
    costs_count_world(all, home);
    return client;
}

void world_remove_client(scene_client *client) {
    record_removal(client);
    scene_forget_resume_key(client);
    world *home = client->home;
    events_forget(client);
    if (client->node_count || home->wind_owner == client) events_note_change(home);
    nodes_remove_all(client);
    wind_withdraw(client);
    ids_deinit(&client->objects);
    array_deinit(&client->draws);
    array_deinit(&client->sources);
    id_map_deinit(&client->source_places);
    scene_client *moved = home->clients.items[client->place] = array_last(&home->clients);
    moved->place = client->place;
    home->clients.count--;
    costs_count_world(client->all, home);
    charge_end(&client->paid);
    account_close(client->payer);
    free(client->name);
    free(client);
}

void world_replace_namesakes(scene_client *client) {
    world *home = client->home;
    for (size_t i = home->clients.count; *client->name && i-- > 0;) {
        scene_client *other = home->clients.items[i];
        if (other->departure && other->departure <= client->departures_at_hello &&
            !strcmp(other->name, client->name))
            world_remove_client(other);
    }
}

scene_client *scene_join(scene *all, const wire_hello *hello) {
    world *home = world_obtain(all, hello->private.value ? NULL : &hello->world.value);
    if (!home) return NULL;
    scene_client *client = world_add_client(all, home, hello->name.value,
                                            hello->transient.value || hello->private.value);
    if (client)
        client->is_viewer = hello->viewer.value;
    else
        world_tidy(all, home);
    return client;
}

client_identity scene_identify(const scene_client *client) {
    return (client_identity){client->number, client->name, client->home->name};
}

void scene_leave(scene_client *client) {
    scene *all = client->all;
    world *home = client->home;
    events_forget(client);
    sources_leave(client);
    if (!client->departure) client->departure = ++home->departures;
    if (client->transient ||
        (!client->objects.map.count && !client->draws.count && home->wind_owner != client))
        world_remove_client(client);
    world_tidy(all, home);
}
