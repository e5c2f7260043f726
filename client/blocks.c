#include "client/blocks.h"

rwi_block *rwi_blocks_add(rwi_blocks *blocks, size_t size) {
    if (blocks->used == blocks->all.count && !array_push(&blocks->all, (rwi_block){0})) return NULL;
    rwi_block *block = &blocks->all.items[blocks->used];
    block->count = 0;
    if (!array_reserve(block, MAX(size, 1))) return NULL;
    blocks->used++;
    return block;
}

void rwi_blocks_deinit(rwi_blocks *blocks) {
    array_each(block, &blocks->all) array_deinit(block);
    array_deinit(&blocks->all);
}
