/* Finds the recorded `render` request that goes with a frame. */
#pragma once

#include "protocol/decode.h"
#include "protocol/recording/reader.h"

#include <renderwire.h>

/* Of several views, it is the first. What `desc` points at lasts until the next search. */
typedef struct {
    rw_render_desc desc;
    /* The stored camera, or the node that an inline one rides on or follows; empty for none. */
    rw_ref named;
    bool follows; /* `desc` does not say so, since it can only do that by a key */
    uint32_t client, episode;
    uint64_t frame; /* the world's frame that it showed */
} recorded_request;

typedef struct request_finder request_finder;

/* It takes over the source's place of reading. NULL if memory ran out. */
request_finder *request_finder_create(recording *source, const char *world);
/* Accepts NULL. */
void request_finder_destroy(request_finder *doomed);

/* The first request that showed this frame, else the latest frame before it in its episode, else
 * one after it, else any. `*found` is NULL if the world has none. The answer does not depend on
 * earlier searches, but is quickest if they go forwards. */
bool request_find(request_finder *finder, recording_moment at, const recorded_request **found,
                  wire_error *error);
