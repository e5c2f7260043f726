/* What the scene hands a renderer: everything decided, in the order to draw it.
 * Positions are in the camera's frame (X right, Y up, looking along -Z), so floats are enough. */
#pragma once

#include "renderer/buffer.h"

/* Integers are normalised. */
typedef enum { GPU_F32, GPU_U8, GPU_I8, GPU_U16, GPU_I16, GPU_BGRA8 } gpu_scalar;

typedef struct {
    gpu_buffer *buffer; /* NULL if the attribute is absent */
    size_t offset;
    uint32_t stride;
    uint8_t scalar; /* gpu_scalar */
    uint8_t components;
} gpu_stream;

enum { GPU_UV_SETS = 8, GPU_MAX_STAGES = 1 };

typedef enum {
    GPU_POSITION,
    GPU_NORMAL,
    GPU_COLOR,
    GPU_UV0,
    GPU_ATTRIBUTE_COUNT = GPU_UV0 + GPU_UV_SETS
} gpu_attribute;

typedef enum {
    GPU_TRIANGLES,
    GPU_TRIANGLE_STRIP,
    GPU_TRIANGLE_FAN,
    GPU_LINES,
    GPU_LINE_STRIP,
    GPU_POINTS
} gpu_primitive;

/* Every vertex that this names lies inside its buffers. */
typedef struct {
    gpu_primitive primitive;
    gpu_stream attributes[GPU_ATTRIBUTE_COUNT];
    gpu_buffer *indices; /* or NULL */
    uint32_t index_size; /* 2 or 4 */
    uint32_t first, count;
    int32_t base_vertex; /* 0 without indices */
} gpu_geometry;

static inline bool gpu_has_faces(const gpu_geometry *geometry) {
    return geometry->primitive <= GPU_TRIANGLE_FAN;
}

typedef enum { GPU_RGBA8, GPU_RGB8, GPU_GREY8, GPU_GREY_ALPHA8 } gpu_texel_format;

typedef struct {
    const uint8_t *texels; /* packed rows, the top one first */
    size_t size;
    uint32_t width, height;
    gpu_texel_format format;
    bool mipmaps;
    void *resident; /* the renderer's copy, or NULL */
} gpu_texture;

typedef enum { GPU_LINEAR, GPU_NEAREST, GPU_FILTER_COUNT } gpu_filter;
typedef enum { GPU_REPEAT, GPU_CLAMP, GPU_MIRROR, GPU_WRAP_COUNT } gpu_wrap;

typedef struct {
    gpu_texture *texture;
    uint32_t uv_set;
    gpu_filter filter;
    gpu_wrap wrap;
} gpu_stage;

typedef enum { GPU_CULL_BACK, GPU_CULL_FRONT, GPU_CULL_NONE } gpu_cull;

typedef struct {
    float color[4];
    bool lit, depth_test, depth_write;
    gpu_cull cull;
    uint32_t stage_count;
    gpu_stage stages[GPU_MAX_STAGES];
} gpu_material;

/* The columns of an instance set. A set has a matrix, or any of the three before it. */
typedef enum {
    GPU_INSTANCE_POSITION,   /* 3 f32 */
    GPU_INSTANCE_ROTATION,   /* 4 f32, xyzw, of any length but zero */
    GPU_INSTANCE_SCALE,      /* 3 f32 */
    GPU_INSTANCE_MATRIX,     /* 12 f32: three axes and a position */
    GPU_INSTANCE_COLOR,      /* 4 u8 */
    GPU_INSTANCE_UV_OFFSET,  /* 2 f32 */
    GPU_INSTANCE_VISIBLE,    /* u8 */
    GPU_INSTANCE_LABEL,      /* u32; 0 stands for the placement's */
    GPU_INSTANCE_PARAMETERS, /* 4 f32 */
    GPU_COLUMN_COUNT
} gpu_column;

typedef struct {
    uint32_t count;
    gpu_buffer *columns[GPU_COLUMN_COUNT]; /* NULL where every instance has the default */
} gpu_instances;

/* Where one node is, and what it adds to its skin. */
typedef struct {
    float rows[3][4];
    uint16_t color[4];
    uint32_t label;
} gpu_placement;

/* Whether a draw's transforms mirror, which reverses the winding of its front faces. */
typedef enum { GPU_MIRRORS_NONE, GPU_MIRRORS_ALL, GPU_MIRRORS_SOME } gpu_mirroring;

/* Consecutive instances of a set. */
typedef struct {
    uint32_t first, count;
} gpu_run;

typedef ARRAY(gpu_run) gpu_runs;

/* One draw call: the geometry at each of some placements, or at runs of instances under one. */
typedef struct {
    const gpu_geometry *geometry;
    const gpu_material *material;
    const gpu_instances *instances; /* or NULL */
    uint32_t first_placement, placement_count;
    uint32_t first_run, run_count;
    gpu_mirroring mirroring;
} gpu_draw;

typedef enum {
    GPU_PLANE_COLOR,
    GPU_PLANE_DEPTH,
    GPU_PLANE_LABEL,
    GPU_PLANE_INSTANCE,
    GPU_PLANE_NORMAL,
    GPU_PLANE_COUNT
} gpu_plane;

typedef struct {
    uint32_t width, height, samples;
    uint32_t planes; /* a bit for each gpu_plane */
    float background[4];
    /* Column-major. Clip space has Y up, and depth from 1 at the near plane to 0 at the far one. */
    float projection[16];
    float axes[3][3]; /* the camera's, in the world; the normal plane is turned by them */
} gpu_view;

static inline bool gpu_wants(uint32_t planes, gpu_plane plane) {
    return planes >> plane & 1;
}

static inline size_t gpu_pixel_size(gpu_plane plane) {
    return plane == GPU_PLANE_NORMAL ? 12 : 4;
}

/* 0 if the view does not have that plane. */
static inline size_t gpu_plane_size(const gpu_view *view, gpu_plane plane) {
    return gpu_wants(view->planes, plane) ? gpu_pixel_size(plane) * view->width * view->height : 0;
}

static inline size_t gpu_picture_size(const gpu_view *view) {
    size_t size = 0;
    for (gpu_plane plane = 0; plane < GPU_PLANE_COUNT; plane++) size += gpu_plane_size(view, plane);
    return size;
}

/* What each four bytes of a plane hold where nothing is drawn. */
uint32_t gpu_empty_word(const gpu_view *view, gpu_plane plane);

/* At equal depth, what comes first in the list is seen. */
typedef struct {
    gpu_view view;
    ARRAY(gpu_draw) draws;
    ARRAY(gpu_placement) placements;
    const gpu_run *runs;
} gpu_draw_list;
