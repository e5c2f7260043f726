#include "server/scene/clusters.h"

#include "server/scene/instance_reading.h"

static const unaligned_f32 *floats_of(const instance_set *set, gpu_column column) {
    return set->gpu.columns[column] ? (const unaligned_f32 *)set->gpu.columns[column]->bytes : NULL;
}

/* The square of the most that any of these instances can stretch a length. */
static float squared_stretch(const instance_set *set, uint32_t first, uint32_t end) {
    const unaligned_f32 *scale = floats_of(set, GPU_INSTANCE_SCALE),
                        *matrix = floats_of(set, GPU_INSTANCE_MATRIX);
    float most = scale || matrix ? 0 : 1;
    for (size_t i = (size_t)3 * first; scale && i < (size_t)3 * end; i++)
        most = MAX(most, scale[i] * scale[i]);
    for (size_t row = first; matrix && row < end; row++) {
        float sum = 0;
        for (size_t i = 12 * row; i < 12 * row + 9; i++) sum += matrix[i] * matrix[i];
        most = MAX(most, sum);
    }
    return most;
}

/* Each instance counts as a sphere about its position, so rotations need not be read. */
static float_box fit_cluster(const instance_set *set, double radius, uint32_t first, uint32_t end) {
    static const float ORIGIN[3] = {0};
    const unaligned_f32 *matrix = floats_of(set, GPU_INSTANCE_MATRIX),
                        *position = floats_of(set, GPU_INSTANCE_POSITION);
    size_t stride = matrix ? 12 : position ? 3 : 0;
    const unaligned_f32 *at = (matrix ? matrix + 9 : position ? position : ORIGIN) + stride * first;

    float_box spread = FLOAT_BOX_EMPTY;
    for (uint32_t row = first; row < end; row++, at += stride)
        for (int axis = 0; instance_visible(set, row) && axis < 3; axis++) {
            spread.min[axis] = MIN(spread.min[axis], at[axis]);
            spread.max[axis] = MAX(spread.max[axis], at[axis]);
        }
    box centers = box_from_floats(&spread);
    if (box_is_empty(&centers)) return FLOAT_BOX_EMPTY;
    double reach = radius * sqrtf(squared_stretch(set, first, end));
    box grown = box_grown(&centers, reach);
    return float_box_from(&grown);
}

bool clusters_refit(clusters *boxes, const instance_set *set, const float_box *each,
                    gpu_range rows) {
    box bounds = box_from_floats(each);
    uint32_t count = box_is_empty(&bounds) ? 0 : set->gpu.count;
    size_t cluster_count = (count + CLUSTER_ROWS - 1) / CLUSTER_ROWS;
    if (!array_reserve(boxes, cluster_count)) return false;
    boxes->count = cluster_count;

    double radius = 0;
    for (int i = 0; i < 8; i++) radius = fmax(radius, vector_length(box_corner(&bounds, i)));
    for (size_t first = rows.start / CLUSTER_ROWS * CLUSTER_ROWS; first < MIN(rows.end, count);
         first += CLUSTER_ROWS)
        boxes->items[first / CLUSTER_ROWS] =
            fit_cluster(set, radius, (uint32_t)first, (uint32_t)MIN(first + CLUSTER_ROWS, count));
    return true;
}

box clusters_bounds(const clusters *boxes) {
    box bounds = BOX_EMPTY;
    array_each(each, boxes)
        if (each->min[0] <= each->max[0]) box_merge(&bounds, box_from_floats(each));
    return bounds;
}
