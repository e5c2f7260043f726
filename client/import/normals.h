/* Normals for meshes whose files have none. */
#pragma once

#include "client/import/model.h"

/* Gives indexed triangles normals that are smooth across gentle edges and sharp across creases,
 * where it splits the vertices. False, with the mesh fit only to be freed, if memory ran out. */
bool normals_compute(model_mesh *mesh);
