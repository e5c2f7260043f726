#include "server/scene/affine.h"

bool affine_singular(const affine *transform) {
    const vector *axes = transform->axes;
    double volume = vector_length(axes[0]) * vector_length(axes[1]) * vector_length(axes[2]);
    return !(fabs(affine_determinant(transform)) > 1e-12 * volume);
}

/* Each row is the quaternion times four times one of its own components. The row with the largest
 * such component is the accurate one. */
static void quaternion_from_axes(vector x, vector y, vector z, double *out) {
    const double rows[4][4] = {
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[best][best]) best = i;
    for (int i = 0; i < 4; i++) out[i] = rows[best][i] / (2 * sqrt(rows[best][best]));
}

pose pose_from_affine(const affine *transform) {
    const vector *axes = transform->axes;
    vector x = vector_unit(axes[0]);
    vector z = vector_unit(vector_cross(axes[0], axes[1]));
    vector y = vector_cross(z, x);
    pose parts = {
        .position = transform->origin,
        .scale = {vector_dot(axes[0], x), vector_dot(axes[1], y), vector_dot(axes[2], z)},
        .shear = {vector_dot(axes[1], x), vector_dot(axes[2], x), vector_dot(axes[2], y)},
    };
    quaternion_from_axes(x, y, z, parts.rotation);
    return parts;
}
