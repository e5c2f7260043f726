#include "renderer/sifting.h"

#include "base/simd.h"
#include "renderer/geometry.h"

#include <math.h>
#include <string.h>

enum { FEWEST_POINTS = 1 << 19, WIDEST_JUDGED = 4 };

/* A device rounds a place to a fraction of a pixel, and each step of arithmetic to a float. */
static const float SNAP_PIXELS = 1.0f / 64, ROUNDING = 1e-6f;

typedef struct {
    float rows[3][4], projection[16];
    float width, height, offset; /* the last is how far the mesh's origin is from the camera */
    float radius, radius_at_a_metre;
} sieve;

typedef struct {
    float x, y, depth;  /* in pixels, and from 1 at the near plane to 0 */
    float slack, doubt; /* how far a device's place and depth may differ from those */
    float radius;
    bool ahead;
} spot;

static inline spot spot_of(const sieve *with, const unaligned_f32 *position) {
    float v[3];
    for (int i = 0; i < 3; i++) {
        const float *row = with->rows[i];
        v[i] = row[0] * position[0] + row[1] * position[1] + row[2] * position[2] + row[3];
    }
    const float *p = with->projection;
    float w = p[11] * v[2] + p[15], shrink = 1 / w, depth = (p[10] * v[2] + p[14]) * shrink;
    float error = ROUNDING * (with->offset + fabsf(v[0]) + fabsf(v[1]) + fabsf(v[2])) * shrink;
    float radius = with->radius_at_a_metre * shrink;
    return (spot){((p[0] * v[0] + p[8] * v[2] + p[12]) * shrink + 1) * 0.5f * with->width,
                  ((p[5] * v[1] + p[9] * v[2] + p[13]) * shrink + 1) * 0.5f * with->height,
                  depth,
                  SNAP_PIXELS + error * (fabsf(p[0]) + 2) * with->width,
                  error * (fabsf(p[10]) + fabsf(depth * p[11])) + ROUNDING * (depth + p[15]),
                  radius > with->radius ? radius : with->radius,
                  w > 0};
}

/* Whatever its size, a point covers the pixel that it is in. */
static inline void cover(const sieve *with, spot at, float *nearest) {
    if (!(at.ahead && at.x >= 0 && at.x < with->width && at.y >= 0 && at.y < with->height &&
          at.depth > at.doubt && at.depth + at.doubt < 1))
        return;
    int column = (int)at.x, row = (int)at.y;
    float room = 0.5f - at.slack, *pixel = nearest + (size_t)row * (size_t)with->width + column;
    if (fabsf(at.x - (float)column - 0.5f) < room && fabsf(at.y - (float)row - 0.5f) < room)
        *pixel = MAX(*pixel, at.depth - at.doubt);
}

static inline bool may_show(const sieve *with, spot at, const float *nearest) {
    float reach = at.radius + at.slack;
    if (!at.ahead) return false;
    /* The pixels whose centres it may hold. */
    float left = at.x - reach + 0.5f, right = at.x + reach - 0.5f;
    float top = at.y - reach + 0.5f, bottom = at.y + reach - 0.5f;
    if (!(right >= 0 && left < with->width && bottom >= 0 && top < with->height)) return false;
    if (!(reach < WIDEST_JUDGED)) return true;
    int last_column = (int)MIN(right, with->width - 1),
        last_row = (int)MIN(bottom, with->height - 1);
    for (int row = (int)MAX(top, 0); row <= last_row; row++)
        for (int column = (int)MAX(left, 0); column <= last_column; column++)
            if (at.depth + at.doubt >= nearest[(size_t)row * (size_t)with->width + column])
                return true;
    return false;
}

static bool is_worth_sifting(const gpu_view *view, const gpu_draw *draw) {
    const gpu_geometry *cloud = draw->geometry;
    const gpu_material *material = draw->material;
    const gpu_stream *position = &cloud->attributes[GPU_POSITION];
    return cloud->primitive == GPU_POINTS && cloud->count >= FEWEST_POINTS &&
           cloud->count > (uint64_t)view->width * view->height && view->samples == 1 &&
           !cloud->indices && !cloud->labels.buffer && position->scalar == GPU_F32 &&
           position->components >= 3 && !draw->instances && draw->placement_count == 1 &&
           !gpu_pose_size(draw->posing) && material->blend == GPU_OPAQUE && material->depth_test &&
           material->depth_write && !material->shader && material->sway == 0;
}

static sieve sieve_for(const gpu_draw_list *list, const gpu_draw *draw) {
    const gpu_view *view = &list->view;
    const gpu_material *material = draw->material;
    float size = material->size / 2;
    sieve made = {
        .width = (float)view->width,
        .height = (float)view->height,
        .radius =
            MAX(view->pixel_scale * (material->size_in_metres ? 0.5f : MAX(size, 0.5f)), 0.5f)};
    if (material->size_in_metres)
        made.radius_at_a_metre = size * fabsf(view->projection[5]) * made.height / 2;
    memcpy(made.rows, list->placements.items[draw->first_placement].rows, sizeof made.rows);
    memcpy(made.projection, view->projection, sizeof made.projection);
    for (int i = 0; i < 3; i++) made.offset += 2 * fabsf(made.rows[i][3]);
    return made;
}

static const uint8_t *value_of(const gpu_geometry *cloud, gpu_attribute slot, size_t point) {
    return stream_value(&cloud->attributes[slot], cloud->first + point);
}

/* The cloud's attributes, interleaved from the end of the sifter's vertices on. */
static gpu_geometry lay_out(gpu_sifter *sifter, const gpu_geometry *cloud) {
    gpu_geometry left = {.primitive = GPU_POINTS};
    uint32_t stride = 0;
    for (gpu_attribute slot = 0; slot < GPU_ATTRIBUTE_COUNT; slot++) {
        gpu_stream stream = cloud->attributes[slot];
        if (!stream.buffer || (slot >= GPU_BONES && slot <= GPU_MORPH_NORMAL)) continue;
        left.attributes[slot] = (gpu_stream){&sifter->buffer, sifter->vertices.count + stride, 0,
                                             stream.scalar, stream.components};
        stride += (gpu_value_size(&stream) + 3) / 4 * 4;
    }
    for (gpu_attribute slot = 0; slot < GPU_ATTRIBUTE_COUNT; slot++)
        left.attributes[slot].stride = stride;
    return left;
}

static bool keep(gpu_sifter *sifter, const gpu_geometry *cloud, size_t point, gpu_geometry *left) {
    size_t stride = left->attributes[GPU_POSITION].stride;
    if (!array_reserve(&sifter->vertices, sifter->vertices.count + stride)) return false;
    for (gpu_attribute slot = 0; slot < GPU_ATTRIBUTE_COUNT; slot++) {
        const gpu_stream *stream = &left->attributes[slot];
        if (stream->buffer)
            memcpy(sifter->vertices.items + stream->offset + left->count * stride,
                   value_of(cloud, slot, point), gpu_value_size(stream));
    }
    sifter->vertices.count += stride;
    left->count++;
    return true;
}

HOT_LOOP static bool sift(gpu_sifter *sifter, sieve with, const gpu_geometry *cloud,
                          gpu_geometry *left) {
    size_t pixels = (size_t)with.width * (size_t)with.height;
    if (!array_reserve(&sifter->nearest, pixels)) return false;
    float *nearest = memset(sifter->nearest.items, 0, pixels * sizeof *nearest);
    const uint8_t *first = value_of(cloud, GPU_POSITION, 0);
    size_t stride = cloud->attributes[GPU_POSITION].stride;
    for (size_t i = 0; i < cloud->count; i++)
        cover(&with, spot_of(&with, (const unaligned_f32 *)(first + i * stride)), nearest);
    *left = lay_out(sifter, cloud);
    for (size_t i = 0; i < cloud->count; i++)
        if (may_show(&with, spot_of(&with, (const unaligned_f32 *)(first + i * stride)), nearest) &&
            !keep(sifter, cloud, i, left))
            return false;
    return true;
}

void gpu_sift_clouds(gpu_sifter *sifter, gpu_draw_list *list) {
    size_t count = 0, kept = 0;
    array_each(draw, &list->draws) count += is_worth_sifting(&list->view, draw);
    if (!count || !array_reserve(&sifter->clouds, count)) return;
    sifter->clouds.count = sifter->vertices.count = 0;
    array_each(draw, &list->draws) {
        gpu_geometry *left = sifter->clouds.items + sifter->clouds.count;
        if (is_worth_sifting(&list->view, draw) &&
            sift(sifter, sieve_for(list, draw), draw->geometry, left)) {
            draw->geometry = left;
            sifter->clouds.count++;
        }
        if (draw->geometry->count) list->draws.items[kept++] = *draw;
    }
    list->draws.count = kept;
    sifter->buffer.bytes = sifter->vertices.items;
    sifter->buffer.size = sifter->vertices.count;
    sifter->buffer.all_changed = true;
}

void gpu_sifter_deinit(gpu_sifter *sifter, gpu_renderer *renderer) {
    renderer->forget_buffer(renderer, &sifter->buffer);
    array_deinit(&sifter->nearest);
    array_deinit(&sifter->vertices);
    array_deinit(&sifter->clouds);
}
