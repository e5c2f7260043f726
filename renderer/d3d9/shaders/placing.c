/* From a mesh's frame to the camera's, and on to the picture. */
#include "renderer/d3d9/shaders/vertex.h"

#include <cglm/types.h>

typedef val (*product)(const val *lines, val of);

/* `lines` are the rows or the columns of a matrix, as `through` takes them. Normals go by the
 * cofactors, which unlike the inverse exist for a flattened object too. */
static placed transform(placed v, const val lines[3], product through, val position) {
    val cofactors[3];
    for (int i = 0; i < 3; i++) cofactors[i] = cross(lines[(i + 1) % 3], lines[(i + 2) % 3]);
    val hand = side_of(dot(cofactors[0], lines[0]));
    return (placed){position, mul(through(cofactors, v.normal), hand), through(lines, v.tangent),
                    through(lines, v.up), mul(v.handedness, hand)};
}

placed d3d_transform_by_rows(placed v, const val rows[3]) {
    return transform(v, rows, through_rows, through_rows(rows, join(v.position, 1)));
}

static placed scale(placed v, val by) {
    val others = mul(part(by, "yzx"), part(by, "zxy"));
    val hand = side_of(mul(lane(by, 2), lane(others, 2)));
    return (placed){mul(v.position, by), mul(mul(v.normal, others), hand), mul(v.tangent, by),
                    mul(v.up, by), mul(v.handedness, hand)};
}

static placed rotate(placed v, val q) {
    val axis = mul(part(q, "xyz"), divide(2, dot(q, q)));
    val *turned[] = {&v.position, &v.normal, &v.tangent, &v.up};
    for (size_t i = 0; i < COUNT_OF(turned); i++) {
        val way = *turned[i];
        *turned[i] = add(way, cross(axis, mad(lane(q, 3), way, cross(q, way))));
    }
    return v;
}

static placed place_in_set(const vertex *of, placed v) {
    if (HAS(of, INSTANCE_MATRIX)) {
        val axes[4];
        for (int i = 0; i < 4; i++) axes[i] = part(d3d_input_of(of, D3D_INSTANCE_AXIS + i), "xyz");
        v = transform(v, axes, through_columns, add(through_columns(axes, v.position), axes[3]));
    }
    if (HAS(of, INSTANCE_SCALE)) v = scale(v, part(column_of(of, GPU_INSTANCE_SCALE), "xyz"));
    if (HAS(of, INSTANCE_ROTATION)) v = rotate(v, column_of(of, GPU_INSTANCE_ROTATION));
    if (HAS(of, INSTANCE_POSITION))
        v.position = add(v.position, part(column_of(of, GPU_INSTANCE_POSITION), "xyz"));
    return v;
}

placed d3d_place(const vertex *of, placed v) {
    v.up = vec(0, 0, 1);
    if (!HAS(of, INSTANCE_SET)) {
        val rows[3];
        for (int i = 0; i < 3; i++) rows[i] = d3d_input_of(of, D3D_PLACEMENT_ROW + i);
        return d3d_transform_by_rows(v, rows);
    }
    v = place_in_set(of, v);
    const val *rows = UNIFORM_ROWS(draw.common.node_rows);
    return (placed){through_rows(rows, join(v.position, 1)),
                    through_rows(UNIFORM_ROWS(draw.common.node_normal_rows), v.normal),
                    through_rows(rows, v.tangent), through_rows(rows, v.up),
                    mul(v.handedness, UNIFORM(draw.common.node_handedness))};
}

static val sine(val radians) {
    val turns = fract(mad(radians, 0.5 / GLM_PI, 0.5));
    return lane(circle(mad(turns, 2 * GLM_PI, -GLM_PI)), 1);
}

/* Near any one vertex the bend is a shear, and its normal and tangent follow that. */
placed d3d_bend_in_wind(const vertex *of, placed v, val mesh_z) {
    val parameters =
        HAS(of, INSTANCE_PARAMETERS) ? column_of(of, GPU_INSTANCE_PARAMETERS) : vec(0, 0);
    val phase = lane(parameters, 0), stiffness = saturate(lane(parameters, 1));
    val swing = mul(sub(1, stiffness), sine(add(MATERIAL(wind_angle), phase)));
    val push = mul(MATERIAL(wind_push), swing);
    val z = most(mesh_z, 0), rise = mul(add(z, z), v.up);
    v.position = mad(push, mul(mul(z, z), dot(v.up, v.up)), v.position);
    v.normal = mad(negative(rise), dot(push, v.normal), v.normal);
    v.tangent = mad(push, dot(rise, v.tangent), v.tangent);
    return v;
}

static val at_share(val share, val offset, val depth) {
    val corner = round_down(mad(share, view_size(), 0.5));
    val pixel = mad(mul(offset, vec(1, -1)), UNIFORM(pass.view.pixel_scale), corner);
    return join(mul(sub(divide(pixel, view_size()), 0.5), vec(2, -2)), join(depth, 1));
}

val d3d_pinned(const vertex *of, val origin, val offset) {
    if (HAS(of, BILLBOARD_SCREEN)) return at_share(part(origin, "xy"), offset, number(1));
    val clip = projected(origin), seen = divide(part(clip, "xyz"), lane(clip, 3));
    val share = mad(part(seen, "xy"), vec(0.5f, -0.5f), 0.5);
    return hidden_when(at_share(share, offset, lane(seen, 2)), lane(clip, 3), SM_AT_MOST);
}
