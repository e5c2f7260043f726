/* Picks points and lines, which a ray all but never meets, by how near they pass in the picture. */
#pragma once

#include "server/scene/culling.h"
#include "server/scene/raycast.h"

/* Replaces `best` with the nearest that passes within `radius` pixels of `sight_line`, a ray of the
 * view, unless `best` hides it. The ray is then bent to meet that.
 * False if memory or work ran out. */
bool pick_marks(culler *sight, const graph *tree, const viewpoint *from, double radius,
                ray *sight_line, ray_hit *best);
