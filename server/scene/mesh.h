/* Meshes: a way of reading buffers as primitives. */
#pragma once

#include "server/scene/box_tree.h"
#include "server/scene/buffer.h"

/* What the client asked to have drawn. */
typedef struct {
    uint64_t first, count;
    bool counted; /* otherwise it runs to the end of the buffers */
    int32_t base_vertex;
} mesh_range;

/* The least and greatest of some indices. */
typedef struct {
    bool known;
    uint64_t first, count;
    uint32_t least, greatest;
} index_span;

enum { MESH_INDICES = GPU_ATTRIBUTE_COUNT, MESH_BUFFER_COUNT };

typedef struct influences influences;
typedef struct outline outline;

typedef struct {
    resource base;
    resource_use buffers[MESH_BUFFER_COUNT]; /* each attribute's, then the indices' */
    gpu_geometry gpu;
    mesh_range range;
    struct skin *own_skin;   /* for nodes that name none: NULL, or a reference */
    wire_shape line_shape;   /* whose skin that is, unless it is lettering */
    struct caption *wording; /* if it is a text; one allocation */
    index_span span;         /* of the indices as they are stored */
    /* Each is worked out when first needed. */
    box bounds;
    bool bounds_known, triangles_indexed;
    box_tree *triangle_tree;
    charge tree_paid;
    outline *as_occluder;
    influences *influences;

    bool refused; /* it failed at the end of the frame that made it, and draws nothing */

    /* The frame being applied: see geometry_edits.h. */
    bool enrolled, awaits_verdict;
    uint32_t created_at;  /* the sequence of its `mesh.create`, or 0 */
    uint32_t last_update; /* a place in `geometry_edits`, from 1 */
    mesh_range finished_range;
    index_span finished_span;
    uint32_t finished_count;
} mesh;

static inline buffer *mesh_buffer(const mesh *of, size_t slot) {
    return (buffer *)of->buffers[slot].target;
}

/* The steps of making one. It starts with no id, no buffers and one reference; NULL if memory ran
 * out. A `stride` of 0 means packed. */
mesh *mesh_create_empty(gpu_renderer *renderer);
void mesh_set_attribute(mesh *made, gpu_attribute slot, buffer *from, wire_vertex_format format,
                        size_t offset, uint32_t stride);
/* Checks it and gives it a claimed id, which then holds the caller's reference. */
bool mesh_admit(edit *change, mesh *made, uint32_t id);

bool mesh_create(edit *change, const wire_mesh *args);
bool mesh_update(edit *change, const wire_mesh *args);
bool mesh_restore_lines(edit *change, const wire_restore_lines *args);

/* Forgets what was worked out from its triangles, and tells its users. */
void mesh_reshaped(mesh *changed);

/* Bytes that one vertex has for an attribute. */
size_t mesh_value_size(const mesh *of, gpu_attribute slot);

wire_vertex_format stream_format(const gpu_stream *stream);

/* Its key in `vertices`. */
static inline const char *attribute_name(size_t slot) {
    return wire_vertices_record()->fields[slot].key;
}

static inline bool attribute_is_morph(gpu_attribute slot) {
    return slot == GPU_MORPH_POSITION || slot == GPU_MORPH_NORMAL;
}
