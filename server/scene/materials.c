#include "server/scene/materials.h"

#include <string.h>

static void material_deinit(resource *base) {
    shared_material *doomed = (shared_material *)base;
    hash_set_remove(doomed->table, &doomed->link);
}

/* Bytes are compared, so materials that differ only in padding would merely be stored twice. */
shared_material *materials_obtain(hash_set *table, const gpu_material *wanted) {
    const void *bytes = wanted;
    uint64_t hash = hash_words(bytes, sizeof *wanted);
    for (hash_link *link = hash_set_chain(table, hash); link; link = link->next) {
        shared_material *stored = hash_member(link, shared_material, link);
        if (link->hash != hash || memcmp((const void *)&stored->gpu, bytes, sizeof *wanted) != 0)
            continue;
        resource_retain(&stored->base);
        return stored;
    }
    shared_material *made = resource_create(sizeof *made, NULL, material_deinit);
    if (!made || !hash_set_add(table, &made->link, hash)) {
        free(made);
        return NULL;
    }
    made->table = table;
    memcpy(&made->gpu, bytes, sizeof *wanted);
    return made;
}
