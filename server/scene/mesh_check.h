/* The rule that keeps every draw inside its buffers. */
#pragma once

#include "server/scene/geometry_edits.h"

/* Checks the mesh as it will be once the frame's waiting edits are made, and sets its
 * `finished_count` and `finished_span`. Fails with `out_of_range`. */
bool mesh_check(mesh *checked, geometry_edits *edits, wire_error *error);
