#include "server/scene/clusters.h"

#include "base/parallel.h"
#include "base/unaligned.h"
#include "server/scene/bulk_bounds.h"

#include <string.h>

enum { LEAST_CLUSTERS_SHARED = 64, FEWEST_CLUSTERS_TO_SHARE = 512 };

static const unaligned_f32 *floats_of(const instance_set *set, gpu_column column) {
    return set->gpu.columns[column] ? (const unaligned_f32 *)set->gpu.columns[column]->bytes : NULL;
}

/* The square of the most that any of these instances can stretch a length. */
static float squared_stretch(const instance_set *set, size_t first, size_t end) {
    const unaligned_f32 *scale = floats_of(set, GPU_INSTANCE_SCALE),
                        *matrix = floats_of(set, GPU_INSTANCE_MATRIX);
    if (scale) {
        box scales;
        bounds_of_points(scale + 3 * first, 3 * sizeof *scale, end - first, &scales);
        float4 sizes =
            float4_max(float4_abs(float4_from(scales.min)), float4_abs(float4_from(scales.max)));
        float most = MAX(MAX(sizes[0], sizes[1]), sizes[2]);
        return most * most;
    }
    float most = matrix ? 0 : 1;
    for (size_t row = first; matrix && row < end; row++) {
        const unaligned_f32 *m = matrix + 12 * row;
        float4 a = float4_load(m), b = float4_load(m + 4), squares = a * a + b * b;
        float sum = (squares[0] + squares[1]) + (squares[2] + squares[3]) + m[8] * m[8];
        most = MAX(most, sum);
    }
    return most;
}

/* Around the positions of those that are visible. */
static box centers_of(const instance_set *set, size_t first, size_t end) {
    static const float ORIGIN[3] = {0};
    const unaligned_f32 *matrix = floats_of(set, GPU_INSTANCE_MATRIX),
                        *position = floats_of(set, GPU_INSTANCE_POSITION);
    size_t stride = matrix ? 12 : position ? 3 : 0;
    const unaligned_f32 *at = (matrix ? matrix + 9 : position ? position : ORIGIN) + stride * first;

    const gpu_buffer *visible = set->gpu.columns[GPU_INSTANCE_VISIBLE];
    box centers = BOX_EMPTY;
    if (!visible || !memchr(visible->bytes + first, 0, end - first))
        bounds_of_points(at, stride * sizeof *at, end - first, &centers);
    else
        for (size_t row = first; row < end; row++, at += stride)
            if (visible->bytes[row]) box_merge_point(&centers, (vector){at[0], at[1], at[2]});
    return centers;
}

typedef struct {
    const instance_set *set;
    double radius;
    float_box *boxes;
    size_t first_cluster;
} refitting;

/* Each instance counts as a sphere about its position, so rotations need not be read. */
static void fit_clusters(void *context, size_t first, size_t end) {
    const refitting *job = context;
    for (size_t i = job->first_cluster + first; i < job->first_cluster + end; i++) {
        size_t start = i * CLUSTER_ROWS, stop = MIN(start + CLUSTER_ROWS, job->set->gpu.count);
        box bounds = centers_of(job->set, start, stop);
        if (!box_is_empty(&bounds))
            bounds =
                box_grown(&bounds, job->radius * sqrtf(squared_stretch(job->set, start, stop)));
        job->boxes[i] = float_box_from(&bounds);
    }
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
    refitting job = {set, radius, boxes->items, rows.start / CLUSTER_ROWS};
    size_t end = (MIN(rows.end, count) + CLUSTER_ROWS - 1) / CLUSTER_ROWS;
    size_t changed = end - MIN(job.first_cluster, end);
    parallel_for(changed, changed < FEWEST_CLUSTERS_TO_SHARE ? changed : LEAST_CLUSTERS_SHARED,
                 fit_clusters, &job);
    return true;
}

box clusters_bounds(const clusters *boxes) {
    box bounds = BOX_EMPTY;
    array_each(each, boxes)
        if (each->min[0] <= each->max[0]) box_merge(&bounds, box_from_floats(each));
    return bounds;
}
