/* The scene's own view of itself: worlds, and the clients in them. */
#pragma once

#include "protocol/decode.h"
#include "renderer/sifting.h"
#include "server/scene/budget.h"
#include "server/scene/census.h"
#include "server/scene/contents.h"
#include "server/scene/distortion.h"
#include "server/scene/draw_list.h"
#include "server/scene/events.h"
#include "server/scene/geometry_edits.h"
#include "server/scene/graph.h"
#include "server/scene/guides.h"
#include "server/scene/hiding.h"
#include "server/scene/ids.h"
#include "server/scene/interlude.h"
#include "server/scene/overview.h"
#include "server/scene/palettes.h"
#include "server/scene/query.h"
#include "server/scene/shadows.h"
#include "server/scene/statistics.h"
#include "server/scene/suspension.h"
#include "server/scene/work.h"

struct world {
    char *name; /* NULL if it is private */
    size_t name_size;
    uint32_t private_number; /* then, from 1 */
    char private_name[32];   /* and what recordings call it */
    bool stands_for_private; /* it has the name that a recording gave to one */
    graph nodes;
    const scene_client *wind_owner; /* who set it last; like an object, it goes with them */
    ARRAY(scene_client *) clients;  /* with those that have left objects behind */
    history past;
    uint64_t departures, bytes_in_at_picture;
    double time;         /* of the latest commit */
    size_t exposures;    /* that are not finished; each keeps the world */
    bool change_awaited; /* by some client, perhaps */
    charge paid;
    uint64_t emptied; /* while it has no clients: its place among such worlds, from 1 */
    open_recording *own_recording; /* or NULL */
};

typedef struct prefab prefab;

struct scene_client {
    scene *all;
    world *home;
    size_t place;   /* among its world's clients */
    prefab *making; /* if it only stands for the commands in a prefab */
    char *name;
    uint32_t number; /* in recordings */
    uint16_t seat;   /* see node_keys.h; 0 until it is needed */
    bool is_viewer, transient, has_committed, has_rendered;
    bool restoring; /* its latest frame is a keyframe */

    uint64_t departures_at_hello;
    uint64_t departure; /* its place among the world's, from 1; 0 while it is connected */
    double clock;
    ids objects;
    size_t node_count;
    account *payer;
    charge paid; /* for itself */
    uint64_t commits, bytes_in, errors;
    event_state events;
    resumption resumption;
    ARRAY(uint32_t) draws; /* the nodes that last until its next commit */
    size_t keyframe_row;   /* working memory */

    /* See sources.h. For a connection: */
    ARRAY(scene_client *) sources;
    id_map source_places; /* from an id to a place among those, from 1 */
    scene_client *acting; /* the selected one, or NULL */
    scene_client *first_doomed;
    /* For one of its sources: */
    scene_client *proxy, *next_doomed;
    uint32_t source_id;
};

typedef ARRAY(uint32_t) client_numbers;

struct scene {
    gpu_renderer *renderer;
    server_limits limits;
    budget funds;
    work_meter work; /* of the request being served */
    bool allows_shaders;
    contents stored;
    hash_set materials;
    palettes colors;
    ARRAY(world *) worlds;
    history past;
    uint32_t clients_made, private_worlds_made;
    uint64_t worlds_emptied;
    bool numbers_by_source;
    ARRAY(scene_client *) resumable;
    size_t suspended_count; /* of those */
    refusals refused;
    census census;

    recording_options recording;
    open_recording *whole_recording; /* of all worlds, or NULL */
    ARRAY(open_recording *) stopped_recordings;
    const world *committing; /* whose frame is being applied, or NULL */
    const world *paused;     /* likewise, while `pause` runs */
    interlude pause;
    uint64_t keyframe_rounds;

    /* Working memory, kept so that a steady frame allocates nothing. */
    wire_decoder decoder, recipe_decoder;
    recipe spare_recipe;
    client_numbers removed; /* those that the current frame has replaced */
    ARRAY(wire_span) accepted;
    geometry_edits geometry;
    ARRAY(uint32_t) indices;
    culler sight;
    draw_builder *builders[GPU_MOST_VIEWS]; /* the first few */
    hidden_nodes hidden;
    guide_builder guides;
    gpu_sifter sifter;
    shadow_builder shadows;
    warp_cache warps;
    exposure *spare_exposures;
    query_memory answers;
    report_memory report;
    overview_memory overview;
};

/* The nodes that a command works on. */
static inline graph *edit_graph(const edit *change) {
    return &change->client->home->nodes;
}

/* NULL if there is none of this name. */
world *world_find(const scene *all, wire_span name);

/* The world of this name, made if there is none; for NULL, a new private one. NULL if memory ran
 * out. */
world *world_obtain(scene *all, const wire_span *name);

/* Call when it may have become unused. That may free it. */
void world_tidy(scene *all, world *home);

/* With its clients. The caller takes it off the scene's list. */
void world_destroy(world *doomed);

/* The start of an entry about it, for a recording. */
recording_entry world_entry(const world *about, entry_kind kind);

/* ---- clients.c ---- */

/* NULL if memory ran out. */
scene_client *world_add_client(scene *all, world *home, wire_span name, bool transient);
/* With its objects. The world must then be tidied. */
void world_remove_client(scene_client *client);

/* Removes what clients of the same name had left in the world before this one's `hello`. */
void world_replace_namesakes(scene_client *client);
