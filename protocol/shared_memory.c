#include "protocol/shared_memory.h"

#include <string.h>

wire_stand_in wire_stand_in_for(wire_range range) {
    wire_stand_in made = {{WIRE_FIXEXT16, WIRE_STAND_IN_TYPE}};
    memcpy(made.bytes + 2, &range, sizeof range);
    return made;
}

bool wire_read_stand_in(const uint8_t *value, wire_range *range) {
    if (value[0] != WIRE_FIXEXT16 || value[1] != WIRE_STAND_IN_TYPE) return false;
    memcpy(range, value + 2, sizeof *range);
    return true;
}

bool wire_range_is_shared(wire_range range) {
    return range.offset <= WIRE_SHARED_BYTES && range.size <= WIRE_SHARED_BYTES - range.offset;
}

wire_range wire_whole_pages(wire_range range) {
    enum { LARGEST_PAGE = 64 << 10 };
    uint64_t first = (range.offset + LARGEST_PAGE - 1) / LARGEST_PAGE;
    uint64_t end = MAX((range.offset + range.size) / LARGEST_PAGE, first);
    return (wire_range){first * LARGEST_PAGE, (end - first) * LARGEST_PAGE};
}

wire_range wire_part_gap(const wire_part *part, size_t index) {
    const wire_claim *claims = part->claims.items;
    size_t start = index ? claims[index - 1].offset + claims[index - 1].size : part->start;
    size_t end = index < part->claims.count ? claims[index].offset : part->start + WIRE_PART_BYTES;
    return (wire_range){start, end - start};
}

size_t wire_part_claim(wire_part *part, size_t size, uint64_t tag) {
    size_t count = part->claims.count;
    if (size > WIRE_PART_BYTES || !array_reserve(&part->claims, count + 1)) return 0;
    size = wire_shared_aligned(MAX(size, 1));
    for (size_t i = 0; i <= count; i++) {
        wire_range gap = wire_part_gap(part, i);
        if (gap.size < size) continue;
        wire_claim *claim = &part->claims.items[i];
        memmove(claim + 1, claim, (count - i) * sizeof *claim);
        *claim = (wire_claim){gap.offset, size, tag};
        part->claims.count++;
        return gap.offset;
    }
    return 0;
}

void wire_part_free(wire_part *part, size_t index) {
    wire_claim *claim = &part->claims.items[index];
    memmove(claim, claim + 1, (--part->claims.count - index) * sizeof *claim);
}
