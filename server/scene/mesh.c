#include "server/scene/mesh.h"

#include "server/scene/deforming.h"
#include "server/scene/line_shapes.h"
#include "server/scene/mesh_check.h"
#include "server/scene/outline.h"
#include "server/scene/skin.h"
#include "server/scene/world.h"

#include <stdio.h>

static const struct {
    gpu_scalar scalar;
    uint8_t components;
} FORMATS[] = {
    [WIRE_F32X1] = {GPU_F32, 1}, [WIRE_F32X2] = {GPU_F32, 2},   [WIRE_F32X3] = {GPU_F32, 3},
    [WIRE_F32X4] = {GPU_F32, 4}, [WIRE_U8X2] = {GPU_U8, 2},     [WIRE_U8X3] = {GPU_U8, 3},
    [WIRE_U8X4] = {GPU_U8, 4},   [WIRE_BGRA8] = {GPU_BGRA8, 4}, [WIRE_I8X3] = {GPU_I8, 3},
    [WIRE_I8X4] = {GPU_I8, 4},   [WIRE_U16X2] = {GPU_U16, 2},   [WIRE_U16X3] = {GPU_U16, 3},
    [WIRE_U16X4] = {GPU_U16, 4}, [WIRE_I16X2] = {GPU_I16, 2},   [WIRE_I16X3] = {GPU_I16, 3},
    [WIRE_I16X4] = {GPU_I16, 4},
};

_Static_assert((int)WIRE_TRIANGLES == (int)GPU_TRIANGLES &&
                   (int)WIRE_TRIANGLE_STRIP == (int)GPU_TRIANGLE_STRIP &&
                   (int)WIRE_TRIANGLE_FAN == (int)GPU_TRIANGLE_FAN &&
                   (int)WIRE_LINES == (int)GPU_LINES &&
                   (int)WIRE_LINE_STRIP == (int)GPU_LINE_STRIP &&
                   (int)WIRE_POINTS == (int)GPU_POINTS,
               "the table lists the primitives in the renderer's order");
_Static_assert(sizeof(wire_vertices) == GPU_ATTRIBUTE_COUNT * sizeof(wire_record_slot),
               "the table lists the attributes in the order of gpu_attribute");

size_t mesh_value_size(const mesh *of, gpu_attribute slot) {
    return (size_t)gpu_value_size(&of->gpu.attributes[slot]) *
           (attribute_is_morph(slot) ? of->gpu.morph_count : 1);
}

wire_vertex_format stream_format(const gpu_stream *stream) {
    wire_vertex_format format = 0;
    while (FORMATS[format].scalar != stream->scalar ||
           FORMATS[format].components != stream->components)
        format++;
    return format;
}

void mesh_reshaped(mesh *changed) {
    changed->bounds_known = changed->triangles_indexed = false;
    if (changed->triangle_tree && changed->triangle_tree->capacity / 4 > changed->gpu.count) {
        box_tree_deinit(changed->triangle_tree);
        charge_end(&changed->tree_paid);
    }
    mesh_forget_outline(changed);
    free(changed->influences);
    changed->influences = NULL;
    resource_announce_change(&changed->base, ALL_ROWS);
}

static void mesh_deinit(resource *base) {
    mesh *doomed = (mesh *)base;
    for (size_t slot = 0; slot < MESH_BUFFER_COUNT; slot++)
        resource_use_end(&doomed->buffers[slot]);
    box_tree_destroy(doomed->triangle_tree);
    charge_end(&doomed->tree_paid);
    mesh_forget_outline(doomed);
    free(doomed->influences);
    free(doomed->wording);
    resource_release((resource *)doomed->own_skin);
}

mesh *mesh_create_empty(gpu_renderer *renderer) {
    return resource_create(sizeof(mesh), renderer, mesh_deinit);
}

void mesh_set_attribute(mesh *made, gpu_attribute slot, buffer *from, wire_vertex_format format,
                        size_t offset, uint32_t stride) {
    gpu_stream *stream = &made->gpu.attributes[slot];
    *stream = (gpu_stream){&from->data.gpu, offset, stride, FORMATS[format].scalar,
                           FORMATS[format].components};
    if (!stride) stream->stride = (uint32_t)mesh_value_size(made, slot);
    resource_use_begin(&made->buffers[slot], &made->base, &from->base);
}

static void set_indices(mesh *made, buffer *from, wire_index_format format) {
    made->gpu.indices = &from->data.gpu;
    made->gpu.index_size = format == WIRE_INDEX_U16 ? 2 : 4;
    resource_use_begin(&made->buffers[MESH_INDICES], &made->base, &from->base);
}

static buffer *find_buffer(edit *change, const char *owner, uint32_t id, wire_buffer_kind kind) {
    char field[32];
    snprintf(field, sizeof field, "%s.buffer", owner);
    buffer *found;
    if (!ids_find(change->objects, field, id, KIND_BUFFER, &found, &change->error)) return NULL;
    if (found->kind == kind) return found;
    wire_error_set(&change->error, WIRE_BAD_ARGUMENT, "%s %u has kind \"%s\"; it must be \"%s\"",
                   field, id, wire_buffer_kind_names[found->kind], wire_buffer_kind_names[kind]);
    return NULL;
}

/* `formats` has a bit for each that it may have, and `names` lists them. */
static bool check_format(const wire_record_slot *slot, const char *key, uint32_t formats,
                         const char *names, wire_error *error) {
    const wire_attribute *given = slot->value;
    return !given || formats >> given->format.value & 1 ||
           wire_fail(error, WIRE_BAD_ARGUMENT, "vertices.%s.format is \"%s\"; it must be %s", key,
                     wire_vertex_format_names[given->format.value], names);
}

static bool check_deforming(const wire_mesh *args, wire_error *error) {
    const wire_vertices *given = args->vertices.value;
    const uint32_t integers = 1u << WIRE_U8X4 | 1u << WIRE_U16X4, shifts = 1u << WIRE_F32X3;
    if (wire_has(given->bones) != wire_has(given->weights))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "vertices must have both bones and weights, or neither");
    if (!wire_has(given->morph_position) &&
        (wire_has(given->morph_normal) || wire_has(args->morphs)))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "morphs and morph_normal need vertices.morph_position");
    if (wire_has(given->morph_normal) && !wire_has(given->normal))
        return wire_fail(error, WIRE_BAD_ARGUMENT, "vertices.morph_normal needs vertices.normal");
    return check_format(&given->bones, "bones", integers, "u8x4 or u16x4", error) &&
           check_format(&given->weights, "weights", integers | 1u << WIRE_F32X4,
                        "f32x4, u8x4 or u16x4", error) &&
           check_format(&given->morph_position, "morph_position", shifts, "f32x3", error) &&
           check_format(&given->morph_normal, "morph_normal", shifts, "f32x3", error) &&
           wire_within_limit("morphs", args->morphs.value, WIRE_MAX_MORPHS, error);
}

static bool lay_out_buffers(edit *change, mesh *made, const wire_mesh *args) {
    if (wire_has(args->size) || wire_has(args->segments))
        return wire_fail(&change->error, WIRE_BAD_ARGUMENT, "size and segments need a shape");
    if (!check_deforming(args, &change->error)) return false;
    if (wire_has(((const wire_vertices *)args->vertices.value)->morph_position))
        made->gpu.morph_count = (uint32_t)args->morphs.value;
    const wire_field *fields = wire_vertices_record()->fields;
    for (size_t slot = 0; slot < GPU_ATTRIBUTE_COUNT; slot++) {
        const wire_attribute *attribute =
            ((const wire_record_slot *)wire_slot_of(&fields[slot], args->vertices.value))->value;
        if (!attribute) continue;
        buffer *from =
            find_buffer(change, fields[slot].key, attribute->buffer.value, WIRE_VERTEX_BUFFER);
        if (!from) return false;
        mesh_set_attribute(made, slot, from, attribute->format.value, attribute->offset.value,
                           attribute->stride.value);
    }
    const wire_indices *indices = args->indices.value;
    if (indices) {
        buffer *from = find_buffer(change, "indices", indices->buffer.value, WIRE_INDEX_BUFFER);
        if (!from) return false;
        set_indices(made, from, indices->format.value);
    }
    made->gpu.primitive = (gpu_primitive)args->primitive.value;
    size_t bounds = deforming_most_bytes(made);
    return !bounds ||
           budget_admit(change->client, (budget_usage){.memory = bounds}, &change->error);
}

static bool lay_out_solid(edit *change, mesh *made, const shape *wanted) {
    shape_parts parts = shape_measure(wanted);
    uint64_t size =
        parts.vertex_count * sizeof(shape_vertex) + parts.index_count * sizeof(uint32_t);
    if (!budget_admit(change->client, (budget_usage){0, size, size}, &change->error)) return false;
    buffer *vertices = buffer_create_zeroed(change->renderer, WIRE_VERTEX_BUFFER,
                                            parts.vertex_count * sizeof(shape_vertex));
    buffer *indices = buffer_create_zeroed(change->renderer, WIRE_INDEX_BUFFER,
                                           parts.index_count * sizeof(uint32_t));
    if (vertices && indices) {
        shape_build(wanted, (shape_vertex *)vertices->data.gpu.bytes,
                    (uint32_t *)indices->data.gpu.bytes);
        buffer_share(change, vertices);
        buffer_share(change, indices);
        const uint32_t stride = sizeof(shape_vertex);
        mesh_set_attribute(made, GPU_POSITION, vertices, WIRE_F32X3, 0, stride);
        mesh_set_attribute(made, GPU_NORMAL, vertices, WIRE_F32X3, offsetof(shape_vertex, normal),
                           stride);
        mesh_set_attribute(made, GPU_UV0, vertices, WIRE_F32X2, offsetof(shape_vertex, uv), stride);
        set_indices(made, indices, WIRE_INDEX_U32);
    }
    resource_release((resource *)vertices);
    resource_release((resource *)indices);
    return made->gpu.indices || wire_out_of_memory(&change->error);
}

static bool dress_as_lines(edit *change, mesh *made, wire_shape kind) {
    gpu_material material = material_defaults();
    line_shape_style(kind, &material);
    made->line_shape = kind;
    made->own_skin = skin_create_own(change->client, &material, NULL);
    return made->own_skin || wire_out_of_memory(&change->error);
}

static bool lay_out_lines(edit *change, mesh *made, const shape *wanted, const camera *lens) {
    size_t size = line_shape_build(wanted, lens, NULL) * sizeof(line_end);
    if (!budget_admit(change->client, (budget_usage){0, size, size}, &change->error)) return false;
    buffer *ends = buffer_create_zeroed(change->renderer, WIRE_VERTEX_BUFFER, size);
    if (!ends) return wire_out_of_memory(&change->error);
    line_shape_build(wanted, lens, (line_end *)ends->data.gpu.bytes);
    buffer_share(change, ends);
    mesh_set_attribute(made, GPU_POSITION, ends, WIRE_F32X3, 0, sizeof(line_end));
    mesh_set_attribute(made, GPU_COLOR, ends, WIRE_U8X4, offsetof(line_end, color),
                       sizeof(line_end));
    resource_release(&ends->base);
    made->gpu.primitive = GPU_LINES;

    return dress_as_lines(change, made, wanted->kind);
}

/* NULL if the mesh names no camera. */
static bool find_lens(edit *change, const wire_mesh *args, const camera **lens) {
    *lens = NULL;
    if (!wire_has(args->camera)) return true;
    uint32_t place;
    if (!ids_find_index(change->objects, "camera", args->camera.value, KIND_CAMERA, &place,
                        &change->error))
        return false;
    *lens = graph_ties(edit_graph(change), place)->lens;
    return true;
}

static bool lay_out_shape(edit *change, mesh *made, const wire_mesh *args) {
    if (wire_has(args->vertices) || wire_has(args->indices) || args->primitive.value ||
        wire_has(args->morphs))
        return wire_fail(
            &change->error, WIRE_BAD_ARGUMENT,
            "a shape has its own geometry; leave out vertices, indices, morphs and primitive");
    shape wanted;
    const camera *lens;
    if (!shape_from_args(args, &wanted, &change->error) || !find_lens(change, args, &lens))
        return false;
    return shape_is_lines(wanted.kind) ? lay_out_lines(change, made, &wanted, lens)
                                       : lay_out_solid(change, made, &wanted);
}

static void edit_range(mesh_range *range, const wire_mesh *args) {
    if (args->first.given) range->first = args->first.value;
    if (args->count.given) range->count = args->count.value, range->counted = !args->count.nil;
    if (args->base_vertex.given) range->base_vertex = args->base_vertex.value;
}

/* Whether a mesh that does not fit its buffers now might by the end of the frame. */
static bool may_yet_fit(edit *change, const mesh *made) {
    for (size_t slot = 0; slot < MESH_BUFFER_COUNT; slot++)
        if (mesh_buffer(made, slot) && edit_updates_later(change, mesh_buffer(made, slot)->base.id))
            return true;
    return edit_updates_later(change, made->base.id);
}

bool mesh_admit(edit *change, mesh *made, uint32_t id) {
    geometry_edits *edits = &change->client->all->geometry;
    made->base.id = id;
    made->created_at = change->reader.sequence;
    made->finished_range = made->range;
    if (!mesh_check(made, edits, &change->error) && !may_yet_fit(change, made)) return false;
    if (!geometry_edits_enrol(edits, made)) return wire_out_of_memory(&change->error);
    ids_bind_resource(change->objects, id, KIND_MESH, &made->base);
    return true;
}

bool mesh_create(edit *change, const wire_mesh *args) {
    wire_error *error = &change->error;
    if (!ids_claim(change->objects, args->id.value, error)) return false;
    if (!wire_has(args->shape) && !wire_has(args->vertices))
        return wire_fail(error, WIRE_BAD_ARGUMENT, "a mesh needs vertices or a shape");
    if (wire_has(args->camera) && args->shape.value != WIRE_FRUSTUM)
        return wire_fail(error, WIRE_BAD_ARGUMENT, "camera needs the shape \"frustum\"");

    mesh *made = mesh_create_empty(change->renderer);
    if (!made) return wire_out_of_memory(error);
    edit_range(&made->range, args);
    if ((wire_has(args->shape) ? lay_out_shape : lay_out_buffers)(change, made, args) &&
        mesh_admit(change, made, args->id.value))
        return true;
    resource_release(&made->base);
    return false;
}

bool mesh_update(edit *change, const wire_mesh *args) {
    mesh *target;
    if (!ids_find(change->objects, "id", args->id.value, KIND_MESH, &target, &change->error))
        return false;
    if (!geometry_edits_add_update(&change->client->all->geometry, target, change->reader.sequence))
        return wire_out_of_memory(&change->error);
    edit_range(&target->finished_range, args);
    return true;
}

bool mesh_restore_lines(edit *change, const wire_restore_lines *args) {
    mesh *target;
    if (!ids_find(change->objects, "id", args->id.value, KIND_MESH, &target, &change->error))
        return false;
    if (target->own_skin || target->base.uses)
        return wire_fail(&change->error, WIRE_BAD_ARGUMENT,
                         "mesh %u is in use, or has a skin already", args->id.value);
    return dress_as_lines(change, target, args->shape.value);
}
