/* Shader variants, compiled on first use, so that a draw pays only for what it has. */
#pragma once

#include "renderer/renderer.h"

#include <glad/gl.h>

/* Each is defined as a macro in the shaders of a variant that has it. */
#define GL_FEATURES(X)                                                                             \
    X(WRITE_COLOR) /* in the order of gpu_plane */                                                 \
    X(WRITE_DEPTH)                                                                                 \
    X(WRITE_LABEL)                                                                                 \
    X(WRITE_INSTANCE)                                                                              \
    X(WRITE_NORMAL)                                                                                \
    X(INSTANCE_POSITION) /* in the order of gpu_column */                                          \
    X(INSTANCE_ROTATION)                                                                           \
    X(INSTANCE_SCALE)                                                                              \
    X(INSTANCE_MATRIX)                                                                             \
    X(INSTANCE_COLOR)                                                                              \
    X(INSTANCE_UV_OFFSET)                                                                          \
    X(INSTANCE_VISIBLE)                                                                            \
    X(INSTANCE_LABEL)                                                                              \
    X(INSTANCE_SET)                                                                                \
    X(VERTEX_COLOR)                                                                                \
    X(TEXTURED)                                                                                    \
    X(LIT)                                                                                         \
    X(SMOOTH_NORMALS)                                                                              \
    X(FLAT_NORMALS)                                                                                \
    X(BACK_FACES_SEEN)                                                                             \
    X(MIXED_MIRRORING)                                                                             \
    X(SLIVER_GUARD)

typedef enum {
#define X(name) GL_FEATURE_##name,
    GL_FEATURES(X)
#undef X
} gl_feature;

/* A bit for each feature. */
typedef uint64_t gl_variant;

static inline gl_variant gl_with(gl_feature feature, bool wanted) {
    return (gl_variant)wanted << feature;
}

static inline bool gl_has(gl_variant variant, gl_feature feature) {
    return variant >> feature & 1;
}

/* The locations that the shaders declare. Nodes and instance sets share those from 4 on. */
enum {
    GL_INPUT_POSITION = 0,
    GL_INPUT_NORMAL = 1,
    GL_INPUT_COLOR = 2,
    GL_INPUT_UV = 3,
    GL_INPUT_TRANSFORM = 4, /* up to four */
    GL_INPUT_TINT = 8,
    GL_INPUT_LABEL = 9,
    GL_INPUT_UV_OFFSET = 10,
    GL_INPUT_VISIBLE = 11,
    GL_INPUT_COUNT = 12,
};

/* The uniform block of the shaders, in std140. */
typedef struct {
    float projection[16];
    float view_axes[3][4];
    float color[4];
    float node_rows[3][4];
    float node_normal_rows[3][4];
    uint32_t node_label;
    float node_handedness, discarded_side;
    float padding;
} gl_uniforms;

typedef struct {
    gl_variant variant;
    GLuint name;
} gl_program;

typedef ARRAY(gl_program) gl_programs;

/* 0 on failure. */
GLuint gl_program_for(gl_programs *programs, gl_variant variant, gpu_error *error);
void gl_programs_deinit(gl_programs *programs);
