#include "server/scene/instance_reading.h"

static const unaligned_f32 *row_of(const instance_set *set, gpu_column column, size_t width,
                                   uint32_t index) {
    const gpu_buffer *data = set->gpu.columns[column];
    return data ? (const unaligned_f32 *)data->bytes + width * index : NULL;
}

static affine instance_transform(const instance_set *set, uint32_t index) {
    const unaligned_f32 *matrix = row_of(set, GPU_INSTANCE_MATRIX, 12, index);
    if (matrix) return affine_from_floats(matrix);

    const unaligned_f32 *position = row_of(set, GPU_INSTANCE_POSITION, 3, index);
    const unaligned_f32 *rotation = row_of(set, GPU_INSTANCE_ROTATION, 4, index);
    const unaligned_f32 *scale = row_of(set, GPU_INSTANCE_SCALE, 3, index);
    pose parts = POSE_IDENTITY;
    if (position) parts.position = (vector){position[0], position[1], position[2]};
    if (rotation) pose_set_rotation(&parts, rotation[0], rotation[1], rotation[2], rotation[3]);
    if (scale) parts.scale = (vector){scale[0], scale[1], scale[2]};
    return affine_from_pose(&parts);
}

affine instance_placed(const instance_set *set, uint32_t index, const affine *outer) {
    affine own = instance_transform(set, index);
    return affine_combine(outer, &own);
}

uint32_t instance_label(const instance_set *set, uint32_t index) {
    const gpu_buffer *labels = set->gpu.columns[GPU_INSTANCE_LABEL];
    return labels ? ((const unaligned_u32 *)labels->bytes)[index] : 0;
}

static bool is_mirrored(const instance_set *set, uint32_t index) {
    const unaligned_f32 *scale = row_of(set, GPU_INSTANCE_SCALE, 3, index);
    if (scale) return scale[0] * scale[1] * scale[2] < 0;
    affine transform = instance_transform(set, index);
    return affine_determinant(&transform) < 0;
}

instance_tally instances_tally(instance_set *set) {
    if (set->tally.known) return set->tally;
    gpu_buffer *const *columns = set->gpu.columns;
    instance_tally tally = {.known = true, .visible = set->gpu.count};
    if (columns[GPU_INSTANCE_VISIBLE])
        for (uint32_t i = 0; i < set->gpu.count; i++) tally.visible -= !instance_visible(set, i);
    if (columns[GPU_INSTANCE_SCALE] || columns[GPU_INSTANCE_MATRIX])
        for (uint32_t i = 0; i < set->gpu.count; i++)
            tally.mirrored += instance_visible(set, i) && is_mirrored(set, i);
    return set->tally = tally;
}

box instances_bounds(const instance_set *set, const box *each) {
    box bounds = BOX_EMPTY;
    for (uint32_t i = 0; i < set->gpu.count; i++) {
        if (!instance_visible(set, i)) continue;
        affine transform = instance_transform(set, i);
        box_merge(&bounds, box_transform(each, &transform));
    }
    return bounds;
}

/* As a row of the matrix column. Whole sets move in every frame, so this one is in floats. */
static void float_transform(const instance_set *set, uint32_t index, float m[12]) {
    static const float ZEROS[] = {0, 0, 0, 1}, ONES[] = {1, 1, 1};
    const unaligned_f32 *matrix = row_of(set, GPU_INSTANCE_MATRIX, 12, index);
    if (matrix) {
        for (int i = 0; i < 12; i++) m[i] = matrix[i];
        return;
    }
    const unaligned_f32 *at = row_of(set, GPU_INSTANCE_POSITION, 3, index);
    const unaligned_f32 *q = row_of(set, GPU_INSTANCE_ROTATION, 4, index);
    const unaligned_f32 *scale = row_of(set, GPU_INSTANCE_SCALE, 3, index);
    at = at ? at : ZEROS, q = q ? q : ZEROS, scale = scale ? scale : ONES;
    float x = q[0], y = q[1], z = q[2], w = q[3], k = 2 / (x * x + y * y + z * z + w * w);
    const float turn[9] = {
        1 - k * (y * y + z * z), k * (x * y + z * w),     k * (x * z - y * w),
        k * (x * y - z * w),     1 - k * (x * x + z * z), k * (y * z + x * w),
        k * (x * z + y * w),     k * (y * z - x * w),     1 - k * (x * x + y * y)};
    for (int i = 0; i < 9; i++) m[i] = turn[i] * scale[i / 3];
    for (int i = 0; i < 3; i++) m[9 + i] = at[i];
}

void instances_index(const instance_set *set, const float_box *each, size_t first, size_t end,
                     box_tree *tree) {
    uint32_t count = each->min[0] <= each->max[0] ? set->gpu.count : 0;
    float c[3], h[3];
    for (int i = 0; i < 3; i++)
        c[i] = (each->max[i] + each->min[i]) / 2, h[i] = (each->max[i] - each->min[i]) / 2;

    for (uint32_t index = (uint32_t)first; index < end; index++) {
        float_box bounds = FLOAT_BOX_EMPTY;
        if (index < count && instance_visible(set, index)) {
            float m[12], center[3], half[3];
            float_transform(set, index, m);
            for (int i = 0; i < 3; i++) {
                center[i] = m[i] * c[0] + m[3 + i] * c[1] + m[6 + i] * c[2] + m[9 + i];
                half[i] = fabsf(m[i]) * h[0] + fabsf(m[3 + i]) * h[1] + fabsf(m[6 + i]) * h[2];
            }
            bounds = float_box_around(center, half);
        }
        box_tree_set(tree, index, &bounds);
    }
}
