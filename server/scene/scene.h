/* Everything that clients have made, in all worlds. This is all that the rest of the server sees of
 * it. It knows no socket, and is used from one thread. */
#pragma once

#include "renderer/renderer.h"
#include "server/scene/frame.h"

typedef struct scene scene;
typedef struct scene_client scene_client;

/* NULL if memory ran out. */
scene *scene_create(gpu_renderer *renderer);
void scene_destroy(scene *all);

/* NULL if memory ran out. */
scene_client *scene_join(scene *all, const wire_hello *hello);
/* The client's objects stay or go, as its `hello` asked. */
void scene_leave(scene_client *client);

/* Applies a frame, less the commands that `errors` reports. Returns the world's count of commits.
 */
uint64_t scene_commit(scene_client *client, const frame *commands, const wire_commit *commit,
                      frame_errors *errors);

/* Submits the client's world to the renderer, and fills in all of `result` but its planes. Its
 * `stats` point at the ones given. NULL on failure. */
gpu_picture *scene_render(scene_client *client, const wire_render *request, wire_picture *result,
                          wire_stats *stats, wire_error *error);
