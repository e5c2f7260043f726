/* The bounds that a batch's nodes share, kept up with its meshes and instances. */
#pragma once

#include "server/scene/batch.h"

/* Notes that these rows of the batch's instance set, or with ALL_ROWS one of its meshes, changed.
 */
void batch_note_change(batch *look, gpu_range rows);

/* Takes the batch off its table's list of those that have changed. */
void batch_unlist(batch *look);

/* Brings `extent`, `objects` and `instance_tree` up to date. If `hurried`, a large set that has
 * mostly changed gets `tree_behind` in place of its tree. False if memory ran out. */
bool batch_refresh(batch *look, bool hurried);

/* Tightly around the node's own mesh, or all its visible instances. */
const box *batch_exact_bounds(batch *look);
