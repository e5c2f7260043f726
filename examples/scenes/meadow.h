/* A meadow at the foot of the island's mountains: grass, flowers and trees, in sun and wind. */
#pragma once

#include "terrain.h"

enum { MEADOW_TERRAIN_SEED = 20 }; /* of the island that has level ground at its place */

/* For the label plane. */
enum { MEADOW_BLADES = 1000001, MEADOW_FLOWERS, MEADOW_TREES, MEADOW_SOIL };

/* Creates the terrain, its horizon, the sun, the wind and the node "meadow", whose id is 0 if
 * memory ran out. */
rw_node meadow_show(rw_client *client, const terrain *land, size_t blades);

/* From a corner, across the grass to the peaks. */
rw_camera_desc meadow_view(const terrain *land);

/* ---- Plants. Each function gives the mesh of one, which stands on z = 0 and is 1 high ---- */

typedef enum { MEADOW_FINE, MEADOW_COARSE, MEADOW_DISTANT } meadow_detail;

/* It is 1 wide at the root, and arches towards +Y. */
rw_mesh meadow_blade_create(rw_client *client, meadow_detail detail);
rw_mesh meadow_flower_create(rw_client *client, paint petals);

/* Its id is 0 if memory ran out. */
rw_mesh meadow_tree_create(rw_client *client);
