/* Boxes around runs of consecutive instances. They are looser than a box tree's, and some twenty
 * times quicker to make, which is what counts when a whole set moves in every frame. */
#pragma once

#include "server/scene/box_tree.h"
#include "server/scene/instances.h"

enum { CLUSTER_ROWS = 256 };

typedef ARRAY(float_box) clusters;

/* Refits the clusters that hold these rows, around something with the bounds `each`. False if
 * memory ran out. */
bool clusters_refit(clusters *boxes, const instance_set *set, const float_box *each,
                    gpu_range rows);

box clusters_bounds(const clusters *boxes);
