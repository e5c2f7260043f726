#include "protocol/recording/name_index.h"

#include <string.h>
#include <xxhash.h>

/* Keys are odd, so never 0. A name whose key is taken has the next that is free. */
static uint32_t key_of(const name_index *in, const char *name) {
    uint32_t key = (uint32_t)XXH3_64bits(name, strlen(name)) | 1;
    for (uint32_t place; (place = id_map_get(&in->places, key)); key += 2)
        if (!strcmp(name_index_name(in, place - 1), name)) break;
    return key;
}

bool name_index_find(const name_index *in, const char *name, size_t *number) {
    uint32_t place = id_map_get(&in->places, key_of(in, name));
    if (place) *number = place - 1;
    return place;
}

bool name_index_add(name_index *to, const char *name) {
    size_t size = strlen(name) + 1;
    if (!id_map_reserve(&to->places) || !array_reserve(&to->starts, to->starts.count + 1) ||
        !array_reserve(&to->text, to->text.count + size))
        return false;
    memcpy(to->text.items + to->text.count, name, size);
    to->starts.items[to->starts.count++] = to->text.count;
    to->text.count += size;
    return id_map_set(&to->places, key_of(to, name), (uint32_t)to->starts.count);
}

void name_index_clear(name_index *index) {
    id_map_clear(&index->places);
    index->text.count = index->starts.count = 0;
}

void name_index_deinit(name_index *index) {
    array_deinit(&index->text);
    array_deinit(&index->starts);
    id_map_deinit(&index->places);
}
