/* Small line and point meshes, moved into the camera's frame here so that many share a draw call.
 * For a few hundred vertices that costs less than a call of their own. */
#pragma once

#include "server/scene/batch.h"

typedef struct {
    float position[3];
    uint16_t color[4];
    uint32_t label;
} stroke_vertex;

typedef struct {
    gpu_geometry geometry;
    gpu_material material;
} stroke_call;

/* Its memory is kept from one picture to the next. A zeroed one is ready. */
typedef struct {
    ARRAY(stroke_vertex) vertices;
    ARRAY(uint32_t) indices;
    gpu_buffer vertex_buffer, index_buffer;
    ARRAY(stroke_call) calls;
} stroke_merger;

/* Whether its nodes are merged. That depends on the world alone, never on what is in view. */
bool strokes_accept(const batch *look);

/* Equal for batches that can share a call, and seldom otherwise. Below 4096. */
uint32_t strokes_style(const batch *look);

void strokes_begin(stroke_merger *merger);
/* Adds one node to the last call, or starts another. False if memory ran out. */
bool strokes_add(stroke_merger *merger, const batch *look, const gpu_placement *placement);
/* Appends the calls to the list. They last until the next `strokes_begin`. */
bool strokes_finish(stroke_merger *merger, gpu_draw_list *list);

void strokes_deinit(stroke_merger *merger, gpu_renderer *renderer);
