#include "renderer/buffer.h"

/* Each range costs a call into the driver, which is worth a few hundred bytes of copying. */
enum { MOST_RANGES = 1024, FIRST_GAP = 256 };

static int by_start(const void *a, const void *b) {
    size_t left = ((const gpu_range *)a)->start, right = ((const gpu_range *)b)->start;
    return (left > right) - (left < right);
}

/* Sorts the ranges and joins those at most `gap` bytes apart. */
static void join_ranges(gpu_buffer *buffer, size_t gap) {
    gpu_range *ranges = buffer->changed.items;
    if (buffer->changed.count < 2) return;
    qsort(ranges, buffer->changed.count, sizeof *ranges, by_start);
    size_t last = 0;
    for (size_t i = 1; i < buffer->changed.count; i++) {
        if (ranges[i].start <= ranges[last].end + gap)
            ranges[last].end = MAX(ranges[last].end, ranges[i].end);
        else
            ranges[++last] = ranges[i];
    }
    buffer->changed.count = last + 1;
}

void gpu_buffer_touch(gpu_buffer *buffer, size_t start, size_t end) {
    if (buffer->all_changed || start == end) return;
    if (!buffer->resident || end - start == buffer->size) {
        buffer->all_changed = true;
        return;
    }
    if (buffer->changed.count == MOST_RANGES)
        for (size_t gap = FIRST_GAP; buffer->changed.count > MOST_RANGES / 2; gap *= 4)
            join_ranges(buffer, gap);
    if (!array_push(&buffer->changed, (gpu_range){start, end})) buffer->all_changed = true;
}

size_t gpu_buffer_take_changes(gpu_buffer *buffer,
                               void (*upload)(void *context, gpu_buffer *, gpu_range),
                               void *context) {
    join_ranges(buffer, 0);
    gpu_range whole = {0, buffer->size};
    const gpu_range *ranges = buffer->all_changed ? &whole : buffer->changed.items;
    size_t count = buffer->all_changed ? 1 : buffer->changed.count, total = 0;
    for (size_t i = 0; i < count; i++) {
        /* The buffer may have shrunk since the range was noted. */
        gpu_range range = {ranges[i].start, MIN(ranges[i].end, buffer->size)};
        if (range.start >= range.end) continue;
        if (upload) upload(context, buffer, range);
        total += range.end - range.start;
    }
    buffer->all_changed = false;
    buffer->changed.count = 0;
    return total;
}
