/* An orthographic depth buffer is linear, so its range is kept to what the camera has in view. */
#pragma once

#include "server/scene/graph.h"

/* A far plane that cuts off nothing. The graph must be resolved. */
double depth_range_far(const graph *tree, const viewpoint *view);
