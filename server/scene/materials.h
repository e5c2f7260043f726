/* Equal materials are stored once, for all clients. A stored one never changes. */
#pragma once

#include "base/hash_set.h"
#include "server/scene/resource.h"

typedef struct {
    resource base;
    hash_link link;
    hash_set *table;
    gpu_material gpu;
} shared_material;

/* The stored copy, with a reference for the caller. NULL if memory ran out. */
shared_material *materials_obtain(hash_set *table, const gpu_material *wanted);
