#include "renderer/gl/draw.h"

#include <cglm/mat3.h>
#include <string.h>

static const char OUT_OF_MEMORY[] = "the device has not enough memory for the scene";

void gl_drawer_init(gl_drawer *drawer) {
    gl_resources_init(&drawer->resources);
    glCreateVertexArrays(1, &drawer->vertex_array);
    glBindVertexArray(drawer->vertex_array);

    drawer->is_llvmpipe = strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
    GLint alignment;
    glGetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment);
    size_t step = (size_t)alignment;
    drawer->uniform_stride = (sizeof(gl_uniforms) + step - 1) / step * step;

    /* The top row comes first in memory, and depth runs from 1 down to 0, where floats are dense.
     */
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_DITHER);
}

void gl_drawer_deinit(gl_drawer *drawer) {
    glDeleteVertexArrays(1, &drawer->vertex_array);
    gl_programs_deinit(&drawer->programs);
    gl_resources_deinit(&drawer->resources);
    array_deinit(&drawer->uniforms);
    array_deinit(&drawer->commands);
}

/* ---- Uniforms ---- */

static void set_node(gl_uniforms *uniforms, const gpu_placement *node) {
    memcpy(uniforms->node_rows, node->rows, sizeof node->rows);
    vec3 rows[3];
    for (int i = 0; i < 3; i++) memcpy(rows[i], node->rows[i], sizeof rows[i]);
    for (int i = 0; i < 3; i++)
        glm_vec3_cross(rows[(i + 1) % 3], rows[(i + 2) % 3], uniforms->node_normal_rows[i]);
    float hand = glm_vec3_dot(rows[0], uniforms->node_normal_rows[0]) < 0 ? -1 : 1;
    for (int i = 0; i < 3; i++)
        glm_vec3_scale(uniforms->node_normal_rows[i], hand, uniforms->node_normal_rows[i]);
    uniforms->node_handedness = hand;
    uniforms->node_label = node->label;
    for (int i = 0; i < 4; i++) uniforms->color[i] *= (float)node->color[i] / UINT16_MAX;
}

static gl_uniforms uniforms_of(const gpu_draw_list *list, const gpu_draw *draw) {
    static const float DISCARDED_SIDES[] = {[GPU_CULL_BACK] = -1, [GPU_CULL_FRONT] = 1, 0};
    gl_uniforms uniforms = {.discarded_side = DISCARDED_SIDES[draw->material->cull]};
    memcpy(uniforms.projection, list->view.projection, sizeof uniforms.projection);
    for (int i = 0; i < 3; i++)
        memcpy(uniforms.view_axes[i], list->view.axes[i], sizeof list->view.axes[i]);
    memcpy(uniforms.color, draw->material->color, sizeof uniforms.color);
    if (draw->instances) set_node(&uniforms, &list->placements.items[draw->first_placement]);
    return uniforms;
}

bool gl_drawer_prepare(gl_drawer *drawer, const gpu_draw_list *list, gpu_error *error) {
    gl_resources_begin_frame(&drawer->resources);
    if (!list->draws.count) return true;

    size_t size = list->draws.count * drawer->uniform_stride;
    if (!array_reserve(&drawer->uniforms, size)) return gpu_fail(error, OUT_OF_MEMORY);
    for (size_t i = 0; i < list->draws.count; i++) {
        gl_uniforms uniforms = uniforms_of(list, &list->draws.items[i]);
        memcpy(drawer->uniforms.items + i * drawer->uniform_stride, &uniforms, sizeof uniforms);
    }
    gl_staging *staging = &drawer->resources.staging;
    drawer->staged_uniforms = gl_stage(staging, drawer->uniforms.items, size);
    drawer->staged_placements =
        gl_stage(staging, list->placements.items, list->placements.count * sizeof(gpu_placement));
    return (drawer->staged_uniforms.name && drawer->staged_placements.name) ||
           gpu_fail(error, OUT_OF_MEMORY);
}

/* ---- Variants ---- */

static const gpu_stream *uv_stream(const gpu_draw *draw) {
    return &draw->geometry->attributes[GPU_UV0 + draw->material->stages[0].uv_set];
}

static gl_variant shading_features(const gpu_draw *draw, uint32_t planes) {
    const gpu_geometry *geometry = draw->geometry;
    const gpu_material *material = draw->material;
    bool normals = geometry->attributes[GPU_NORMAL].buffer, faces = gpu_has_faces(geometry);
    bool colored = gpu_wants(planes, GPU_PLANE_COLOR),
         lit = colored && material->lit && (normals || faces);
    bool oriented = lit || gpu_wants(planes, GPU_PLANE_NORMAL);
    return gl_with(GL_FEATURE_VERTEX_COLOR, colored && geometry->attributes[GPU_COLOR].buffer) |
           gl_with(GL_FEATURE_TEXTURED, colored && material->stage_count) |
           gl_with(GL_FEATURE_LIT, lit) | gl_with(GL_FEATURE_SMOOTH_NORMALS, oriented && normals) |
           gl_with(GL_FEATURE_FLAT_NORMALS, oriented && !normals && faces) |
           gl_with(GL_FEATURE_BACK_FACES_SEEN,
                   oriented && normals && faces && material->cull != GPU_CULL_BACK);
}

static gl_variant variant_of(const gpu_draw *draw, uint32_t planes) {
    gl_variant variant = (gl_variant)planes << GL_FEATURE_WRITE_COLOR |
                         gl_with(GL_FEATURE_INSTANCE_SET, draw->instances) |
                         gl_with(GL_FEATURE_MIXED_MIRRORING, draw->mirroring == GPU_MIRRORS_SOME &&
                                                                 gpu_has_faces(draw->geometry));
    variant |= shading_features(draw, planes);
    for (unsigned column = 0; draw->instances && column <= GPU_INSTANCE_LABEL; column++)
        variant |= gl_with(GL_FEATURE_INSTANCE_POSITION + column, draw->instances->columns[column]);
    return variant;
}

/* ---- Inputs ---- */

typedef struct {
    gl_input_format format;
    GLuint buffer;
    size_t offset, stride;
} input;

static input vertex_input(gl_drawer *drawer, const gpu_stream *stream) {
    static const GLenum TYPES[] = {
        [GPU_F32] = GL_FLOAT,          [GPU_U8] = GL_UNSIGNED_BYTE, [GPU_I8] = GL_BYTE,
        [GPU_U16] = GL_UNSIGNED_SHORT, [GPU_I16] = GL_SHORT,        [GPU_BGRA8] = GL_UNSIGNED_BYTE};
    if (!stream->buffer) return (input){0};
    GLint components = stream->scalar == GPU_BGRA8 ? GL_BGRA : stream->components;
    return (input){{components, TYPES[stream->scalar], 0},
                   gl_current_buffer(&drawer->resources, stream->buffer),
                   stream->offset,
                   stream->stride};
}

static void gather_placements(gl_drawer *drawer, const gpu_draw *draw, input *inputs) {
    GLuint buffer = drawer->staged_placements.name;
    size_t stride = sizeof(gpu_placement);
    size_t start = drawer->staged_placements.offset + draw->first_placement * stride;
    for (size_t row = 0; row < 3; row++)
        inputs[GL_INPUT_TRANSFORM + row] =
            (input){{4, GL_FLOAT, 1}, buffer, start + row * sizeof(float[4]), stride};
    inputs[GL_INPUT_TINT] =
        (input){{4, GL_UNSIGNED_SHORT, 1}, buffer, start + offsetof(gpu_placement, color), stride};
    inputs[GL_INPUT_LABEL] =
        (input){{1, GL_UNSIGNED_INT, 1}, buffer, start + offsetof(gpu_placement, label), stride};
}

static void gather_columns(gl_drawer *drawer, const gpu_instances *instances, input *inputs) {
    static const struct {
        size_t location, parts, stride;
        gl_input_format format;
    } COLUMNS[] = {
        [GPU_INSTANCE_POSITION] = {GL_INPUT_TRANSFORM, 1, 12, {3, GL_FLOAT, 1}},
        [GPU_INSTANCE_ROTATION] = {GL_INPUT_TRANSFORM + 1, 1, 16, {4, GL_FLOAT, 1}},
        [GPU_INSTANCE_SCALE] = {GL_INPUT_TRANSFORM + 2, 1, 12, {3, GL_FLOAT, 1}},
        [GPU_INSTANCE_MATRIX] = {GL_INPUT_TRANSFORM, 4, 48, {3, GL_FLOAT, 1}},
        [GPU_INSTANCE_COLOR] = {GL_INPUT_TINT, 1, 4, {4, GL_UNSIGNED_BYTE, 1}},
        [GPU_INSTANCE_UV_OFFSET] = {GL_INPUT_UV_OFFSET, 1, 8, {2, GL_FLOAT, 1}},
        [GPU_INSTANCE_VISIBLE] = {GL_INPUT_VISIBLE, 1, 1, {1, GL_UNSIGNED_BYTE, 1}},
        [GPU_INSTANCE_LABEL] = {GL_INPUT_LABEL, 1, 4, {1, GL_UNSIGNED_INT, 1}},
    };
    for (size_t column = 0; column < COUNT_OF(COLUMNS); column++) {
        if (!instances->columns[column]) continue;
        GLuint buffer = gl_current_buffer(&drawer->resources, instances->columns[column]);
        size_t stride = COLUMNS[column].stride, parts = COLUMNS[column].parts;
        for (size_t part = 0; part < parts; part++)
            inputs[COLUMNS[column].location + part] =
                (input){COLUMNS[column].format, buffer, part * stride / parts, stride};
    }
}

static void set_format(GLuint location, gl_input_format format) {
    if (!format.components) {
        glDisableVertexAttribArray(location);
        return;
    }
    glEnableVertexAttribArray(location);
    glVertexBindingDivisor(location, format.divisor);
    if (format.type == GL_UNSIGNED_INT)
        glVertexAttribIFormat(location, format.components, format.type, 0);
    else
        glVertexAttribFormat(location, format.components, format.type, format.type != GL_FLOAT, 0);
}

static void bind_inputs(gl_drawer *drawer, const gpu_draw *draw, gl_variant variant) {
    const gpu_stream *attributes = draw->geometry->attributes;
    input inputs[GL_INPUT_COUNT] = {vertex_input(drawer, &attributes[GPU_POSITION])};
    if (gl_has(variant, GL_FEATURE_SMOOTH_NORMALS))
        inputs[GL_INPUT_NORMAL] = vertex_input(drawer, &attributes[GPU_NORMAL]);
    if (gl_has(variant, GL_FEATURE_VERTEX_COLOR))
        inputs[GL_INPUT_COLOR] = vertex_input(drawer, &attributes[GPU_COLOR]);
    if (gl_has(variant, GL_FEATURE_TEXTURED))
        inputs[GL_INPUT_UV] = vertex_input(drawer, uv_stream(draw));
    if (draw->instances)
        gather_columns(drawer, draw->instances, inputs);
    else
        gather_placements(drawer, draw, inputs);

    GLuint buffers[GL_INPUT_COUNT];
    GLintptr offsets[GL_INPUT_COUNT];
    GLsizei strides[GL_INPUT_COUNT];
    for (GLuint i = 0; i < GL_INPUT_COUNT; i++) {
        if (memcmp(&drawer->formats[i], &inputs[i].format, sizeof inputs[i].format) != 0)
            set_format(i, inputs[i].format);
        drawer->formats[i] = inputs[i].format;
        buffers[i] = inputs[i].buffer;
        offsets[i] = (GLintptr)inputs[i].offset;
        strides[i] = (GLsizei)inputs[i].stride;
    }
    glBindVertexBuffers(0, GL_INPUT_COUNT, buffers, offsets, strides);
    if (draw->geometry->indices)
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                     gl_current_buffer(&drawer->resources, draw->geometry->indices));
}

/* ---- Drawing ---- */

static void bind_material(gl_drawer *drawer, const gpu_draw *draw, gl_variant variant) {
    const gpu_material *material = draw->material;
    bool culls = material->cull != GPU_CULL_NONE && draw->mirroring != GPU_MIRRORS_SOME;
    (culls ? glEnable : glDisable)(GL_CULL_FACE);
    glCullFace(material->cull == GPU_CULL_FRONT ? GL_FRONT : GL_BACK);
    glFrontFace(draw->mirroring == GPU_MIRRORS_ALL ? GL_CW : GL_CCW);
    glDepthFunc(material->depth_test ? GL_GREATER : GL_ALWAYS);
    GLboolean writes = material->depth_write;
    glDepthMask(writes);
    glColorMaski(GPU_PLANE_DEPTH, writes, writes, writes, writes);

    for (GLuint i = 0; gl_has(variant, GL_FEATURE_TEXTURED) && i < material->stage_count; i++) {
        const gpu_stage *stage = &material->stages[i];
        glBindTextureUnit(i, gl_current_texture(&drawer->resources, stage->texture));
        glBindSampler(i, drawer->resources.samplers[stage->filter][stage->wrap]);
    }
}

bool gl_drawer_pass(gl_drawer *drawer, const gpu_draw_list *list, uint32_t planes,
                    gpu_error *error) {
    gl_variant bound = 0;
    for (size_t i = 0; i < list->draws.count; i++) {
        const gpu_draw *draw = &list->draws.items[i];
        gl_variant variant =
            variant_of(draw, planes) |
            gl_with(GL_FEATURE_SLIVER_GUARD, drawer->is_llvmpipe && gpu_has_faces(draw->geometry));
        if (!i || variant != bound) {
            GLuint program = gl_program_for(&drawer->programs, variant, error);
            if (!program) return false;
            glUseProgram(program);
            bound = variant;
        }
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, drawer->staged_uniforms.name,
                          (GLintptr)(drawer->staged_uniforms.offset + i * drawer->uniform_stride),
                          sizeof(gl_uniforms));
        bind_material(drawer, draw, variant);
        bind_inputs(drawer, draw, variant);
        if (drawer->resources.exhausted ||
            !gl_issue(&drawer->commands, &drawer->resources.staging, list, draw))
            return gpu_fail(error, OUT_OF_MEMORY);
    }
    return true;
}
