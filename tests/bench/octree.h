/* A loose octree, as a rival to the server's box tree, with the same searches.
 *
 * An item lies in one cell, chosen by its centre and size; a cell's bounds are twice its width.
 * Cells split only when crowded, boxes are tested eight at a time, and an item that moves stays
 * where it is for as long as it fits. */
#pragma once

#include "server/scene/box_search.h"

typedef struct octree octree;

/* For the items below `capacity`. They may leave `space`, at a cost in speed. */
octree *octree_create(const box *space, size_t capacity);
void octree_destroy(octree *tree);

/* Adds or moves an item. */
void octree_set(octree *tree, uint32_t item, const float_box *bounds);

/* As `box_tree_search`, with no judge, and `box_tree_cast`. */
void octree_search(const octree *tree, const box_search *search);
void octree_cast(const octree *tree, const ray *along, const double *limit,
                 void (*visit)(void *context, uint32_t item), void *context);
