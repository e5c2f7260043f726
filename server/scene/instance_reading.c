#include "server/scene/instance_reading.h"

static const unaligned_f32 *row_of(const instance_set *set, gpu_column column, size_t width,
                                   uint32_t index) {
    const gpu_buffer *data = set->gpu.columns[column];
    return data ? (const unaligned_f32 *)data->bytes + width * index : NULL;
}

affine instance_transform(const instance_set *set, uint32_t index) {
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
