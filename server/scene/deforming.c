#include "server/scene/deforming.h"

#include "base/unaligned.h"
#include "server/scene/budget.h"
#include "server/scene/mesh_reading.h"

/* A skinned vertex is a mean of where its bones take it, so it lies within the boxes that they take
 * their vertices to. One allocation. */
struct influences {
    box unskinned; /* around the vertices that no bone moves */
    uint32_t bone_count;
    box *morphs; /* around what each target adds */
    box bones[]; /* around the vertices that each moves */
};

typedef struct {
    uint32_t bones[4];
    double weights[4], total;
} vertex_pulls;

static vertex_pulls pulls_on(const gpu_geometry *gpu, size_t vertex) {
    const gpu_stream *bones = &gpu->attributes[GPU_BONES];
    vertex_pulls pulls = {0};
    for (int i = 0; bones->buffer && i < 4; i++) {
        const uint8_t *places = stream_value(bones, vertex);
        double weight = stream_component(&gpu->attributes[GPU_WEIGHTS], vertex, i);
        pulls.bones[i] = bones->scalar == GPU_U8 ? places[i] : ((const unaligned_u16 *)places)[i];
        pulls.bones[i] = MIN(pulls.bones[i], WIRE_MAX_BONES);
        pulls.weights[i] = weight > 0 ? weight : 0;
        pulls.total += pulls.weights[i];
    }
    return pulls;
}

static vector morph_shift(const gpu_geometry *gpu, size_t vertex, size_t target) {
    const unaligned_f32 *shift =
        (const unaligned_f32 *)stream_value(&gpu->attributes[GPU_MORPH_POSITION], vertex) +
        3 * target;
    return (vector){shift[0], shift[1], shift[2]};
}

static affine bone_transform(const mesh_pose *by, uint32_t bone) {
    if (bone >= by->bone_count) return AFFINE_IDENTITY;
    const gpu_pose_row *rows = by->bone_rows + (size_t)3 * bone;
    return affine_from_float_rows(rows[0].values, rows[1].values, rows[2].values);
}

/* ---- Loose bounds ---- */

static void note_vertex(influences *known, const gpu_geometry *gpu, size_t vertex) {
    vector position = vertex_position(gpu, vertex);
    if (!vector_is_finite(position)) return;
    vertex_pulls pulls = pulls_on(gpu, vertex);
    if (pulls.total == 0) box_merge_point(&known->unskinned, position);
    for (int i = 0; i < 4; i++)
        if (pulls.weights[i] > 0) box_merge_point(&known->bones[pulls.bones[i]], position);
    for (size_t target = 0; target < gpu->morph_count; target++) {
        vector shift = morph_shift(gpu, vertex, target);
        if (vector_is_finite(shift)) box_merge_point(&known->morphs[target], shift);
    }
}

bool deforming_prepare(mesh *of) {
    if (of->influences) return true;
    const gpu_geometry *gpu = &of->gpu;
    gpu_range used = mesh_vertex_span(of);
    uint32_t bone_count = 0;
    for (size_t vertex = used.start; mesh_has_bones(of) && vertex < used.end; vertex++) {
        vertex_pulls pulls = pulls_on(gpu, vertex);
        for (int i = 0; i < 4; i++)
            if (pulls.weights[i] > 0) bone_count = MAX(bone_count, pulls.bones[i] + 1);
    }
    size_t boxes = (size_t)bone_count + gpu->morph_count;
    influences *known = malloc(sizeof *known + boxes * sizeof(box));
    if (!known) return false;
    *known = (influences){BOX_EMPTY, bone_count, known->bones + bone_count};
    for (size_t i = 0; i < boxes; i++) known->bones[i] = i < bone_count ? BOX_EMPTY : (box){0};
    for (size_t vertex = used.start; vertex < used.end; vertex++) note_vertex(known, gpu, vertex);
    of->influences = known;
    return true;
}

size_t deforming_most_bytes(const mesh *of) {
    size_t bones = of->gpu.attributes[GPU_BONES].scalar == GPU_U8 ? UINT8_MAX : WIRE_MAX_BONES;
    return ((mesh_has_bones(of) ? bones + 1 : 0) + of->gpu.morph_count) * sizeof(box);
}

static box shifted(const box *bounds, const box *by) {
    return (box){vector_add(bounds->min, by->min), vector_add(bounds->max, by->max)};
}

box deformed_extent(const mesh *of, const mesh_pose *by) {
    const influences *known = of->influences;
    box shifts = {0};
    for (size_t target = 0; by->morph_weights && target < of->gpu.morph_count; target++) {
        box added = BOX_EMPTY;
        box_merge_point(&added, vector_scale(known->morphs[target].min, by->morph_weights[target]));
        box_merge_point(&added, vector_scale(known->morphs[target].max, by->morph_weights[target]));
        shifts = shifted(&shifts, &added);
    }
    box extent = shifted(&known->unskinned, &shifts);
    for (uint32_t bone = 0; bone < known->bone_count; bone++) {
        box morphed = shifted(&known->bones[bone], &shifts);
        affine moving = bone_transform(by, bone);
        box_merge(&extent, box_transform(&morphed, &moving));
    }
    return extent;
}

/* ---- Vertex by vertex ---- */

static vector deformed_position(const gpu_geometry *gpu, const mesh_pose *by, size_t vertex) {
    vector position = vertex_position(gpu, vertex), sum = {0, 0, 0};
    for (size_t target = 0; by->morph_weights && target < gpu->morph_count; target++)
        if (by->morph_weights[target] != 0)
            position = vector_add(position, vector_scale(morph_shift(gpu, vertex, target),
                                                         by->morph_weights[target]));
    vertex_pulls pulls = pulls_on(gpu, vertex);
    for (int i = 0; i < 4; i++) {
        if (pulls.weights[i] == 0) continue;
        affine moving = bone_transform(by, pulls.bones[i]);
        sum = vector_add(sum, vector_scale(affine_point(&moving, position), pulls.weights[i]));
    }
    return pulls.total > 0 ? vector_scale(sum, 1 / pulls.total) : position;
}

bool deformed_mesh_fill(deformed_mesh *out, const mesh *source, const mesh_pose *by,
                        account *payer) {
    gpu_range used = mesh_vertex_span(source);
    size_t size = (used.end - used.start + 1) * sizeof(float[3]);
    if (!budget_ask(&out->geometry.base.paid, payer, sizeof *out + size)) return false;
    float(*positions)[3] = realloc(out->positions.bytes, size);
    if (!positions) return false;
    out->positions.bytes = (uint8_t *)positions;
    for (size_t vertex = used.start; vertex < used.end; vertex++, positions++)
        vector_to_floats(deformed_position(&source->gpu, by, vertex), *positions);
    const gpu_geometry *gpu = &source->gpu;
    out->geometry.gpu = (gpu_geometry){
        .primitive = gpu->primitive,
        .attributes[GPU_POSITION] = {&out->positions, 0, sizeof *positions, GPU_F32, 3},
        .indices = gpu->indices,
        .index_size = gpu->index_size,
        .first = gpu->indices ? gpu->first : 0,
        .count = gpu->count,
        .base_vertex = gpu->indices ? (int32_t)(gpu->base_vertex - (int64_t)used.start) : 0};
    out->geometry.bounds_known = out->geometry.triangles_indexed = false;
    return true;
}

void deformed_mesh_deinit(deformed_mesh *doomed) {
    box_tree_destroy(doomed->geometry.triangle_tree);
    free(doomed->positions.bytes);
    charge_end(&doomed->geometry.tree_paid);
    charge_end(&doomed->geometry.base.paid);
}
