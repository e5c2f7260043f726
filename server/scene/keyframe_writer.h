/* What the parts of a keyframe share while it is written. A keyframe is one frame of commands that
 * makes a world again: all of it under one client, with ids of the keyframe's own, which
 * `restore.client` then hands out. */
#pragma once

#include "server/scene/world.h"

typedef struct {
    const graph *nodes; /* the world's */
    recorder *target;
    wire_writer *out;
    uint64_t round;
    uint32_t resource_count;
    store *writing; /* whose bytes the current command holds, or NULL */
    wire_decoder decoder;
} keyframe_writer;

/* Nodes have the even ids and resources the odd ones, but for this, which stands for a node that
 * has gone. Ids that follow the places stay the same from one keyframe to the next. */
enum { KEYFRAME_GONE_NODE = 1 };

static inline uint32_t keyframe_node_id(uint32_t place) {
    return 2 * place;
}

static inline void keyframe_put(keyframe_writer *to, wire_command_id command, const void *args) {
    wire_write_notification(to->out, command, args);
}

static inline void keyframe_out_of_memory(keyframe_writer *to) {
    to->out->failed = true;
}

/* Writes a resource and all that it uses, unless that has been done. Returns its id; 0 for NULL.
 * A clip's nodes must have been written. */
uint32_t keyframe_resource(keyframe_writer *to, object_kind kind, void *saved);

/* Writes the resources that a graph's nodes show. */
void keyframe_looks(keyframe_writer *to, const graph *tree);

/* Then the nodes, with their skeletons and joints. */
void keyframe_nodes(keyframe_writer *to, const graph *tree);

/* Then, in a world, what they are copies of and what they play. */
void keyframe_motion(keyframe_writer *to, const graph *tree);
