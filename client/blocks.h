/* Memory that the library lends out: blocks that are aligned for any type, and stay where they are
 * while others are added. */
#pragma once

#include "base/array.h"

#include <stdint.h>

typedef ARRAY(uint8_t) rwi_block;

/* Lower `used` to start again: the memory stays, for the next time. */
typedef struct {
    ARRAY(rwi_block) all;
    size_t used;
} rwi_blocks;

/* Adds an empty block with room for `size` bytes, or returns NULL if memory ran out. Adding may
 * move the earlier blocks' structs, but never their bytes. */
rwi_block *rwi_blocks_add(rwi_blocks *blocks, size_t size);

void rwi_blocks_deinit(rwi_blocks *blocks);
