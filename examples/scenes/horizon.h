/* What lies around a scene: level ground that fades into haze, under a sky. */
#pragma once

#include "paint.h"

/* The ground is 1 m below z = 0, and keeps its colour for `clear_radius` around the origin. */
rw_node horizon_show(rw_client *client, paint ground, float clear_radius);

/* Creates that sky's light, and the sun of paint.h, whose shadows reach so far from the camera. */
void horizon_light(rw_client *client, double shadow_distance);
