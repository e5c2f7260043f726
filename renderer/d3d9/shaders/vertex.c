#include "renderer/d3d9/shaders/vertex.h"

static unsigned place_in(d3d_inputs *list, unsigned input) {
    unsigned place = 0;
    while (place < list->count && list->items[place] != input) place++;
    if (place == list->count) list->items[list->count++] = (uint8_t)input;
    return place;
}

val d3d_input_of(const vertex *of, unsigned input) {
    if (of->variant->tabled && input < D3D_CORNER)
        return table_texel(D3D_MESH_TABLE, TABLE_SHAPE(mesh_table), of->address,
                           (int)place_in(&of->shaders->tabled, input));
    if (of->variant->lone && input >= D3D_PLACEMENT_ROW) {
        unsigned place = place_in(&of->shaders->constant, input);
        return UNIFORM(instance.inputs[place]);
    }
    return sm_register(SM_INPUT, place_in(&of->shaders->streamed, input), 4);
}

static val tint_of(const vertex *of) {
    val tint = UNIFORM(draw.common.color);
    if (!HAS(of, INSTANCE_SET)) tint = mul(tint, d3d_input_of(of, D3D_PLACEMENT_COLOR));
    if (HAS(of, INSTANCE_COLOR)) tint = mul(tint, column_of(of, GPU_INSTANCE_COLOR));
    return HAS(of, VERTEX_COLOR) ? mul(tint, d3d_input_of(of, GPU_COLOR)) : tint;
}

static val scalar_of(const vertex *of) {
    if (!HAS(of, VERTEX_SCALAR) && !HAS(of, INSTANCE_SCALAR)) return number(0);
    val scalar = lane(HAS(of, VERTEX_SCALAR) ? d3d_input_of(of, GPU_VERTEX_SCALAR)
                                             : column_of(of, GPU_INSTANCE_SCALAR),
                      0);
    val share = clamp(share_of_palette(scalar), -LARGEST_SHARE, LARGEST_SHARE);
    return choose(sub(D3D_LARGEST_SCALAR, scalar), share, NO_SHARE);
}

static val uv_of(const vertex *of, uint32_t stage) {
    const gpu_variant *variant = &of->variant->common;
    if (stage >= variant->stage_count) return vec(0, 0);
    unsigned set = variant->uv_sets[variant->stages[stage].uv_slot];
    val uv = part(d3d_input_of(of, GPU_UV0 + set), "xy");
    if (HAS(of, INSTANCE_UV_OFFSET))
        uv = add(uv, part(column_of(of, GPU_INSTANCE_UV_OFFSET), "xy"));
    uv = join(uv, 1);
    return join(dot(uv, MATERIAL(stages[stage].uv_rows[0])),
                dot(uv, MATERIAL(stages[stage].uv_rows[1])));
}

static val label_of(const vertex *of) {
    if (HAS(of, VERTEX_LABEL)) return d3d_input_of(of, D3D_VERTEX_LABEL);
    if (!HAS(of, INSTANCE_SET)) return d3d_input_of(of, D3D_PLACEMENT_LABEL);
    if (!HAS(of, INSTANCE_LABEL)) return UNIFORM(draw.node_label);
    val own = column_of(of, GPU_INSTANCE_LABEL);
    return choose(negative(dot(own, own)), UNIFORM(draw.node_label), own);
}

/* Those that it leaves out are never read. */
static void pass_varyings(const vertex *of, placed v, val *out) {
    out[VARYING_PLACE] = join(v.position, scalar_of(of));
    /* Unit length before interpolation, or a stretched object's long normals would outweigh the
     * rest. */
    out[VARYING_NORMAL] = join(HAS(of, SMOOTH_NORMALS) ? unit(v.normal) : vec(0, 0, 0),
                               HAS(of, MIXED_MIRRORING) ? v.handedness : number(1));
    if (HAS(of, COLORED)) out[VARYING_TINT] = tint_of(of);
    if (HAS(of, VERTEX_TANGENT))
        out[VARYING_TANGENT] =
            join(unit(v.tangent), mul(lane(d3d_input_of(of, GPU_TANGENT), 3), v.handedness));
    if (HAS(of, WRITE_LABEL)) out[VARYING_LABEL] = label_of(of);
    /* A device counts instances only if a stream steps through them, even with no columns. */
    const d3d_inputs *streamed = &of->shaders->streamed;
    bool stepped = false;
    for (uint32_t i = 0; i < streamed->count; i++)
        stepped |= streamed->items[i] >= D3D_PLACEMENT_ROW;
    if (HAS(of, INSTANCE_SET) && (HAS(of, WRITE_INSTANCE) || !stepped))
        out[VARYING_INSTANCE] = d3d_input_of(of, D3D_INSTANCE_NUMBER);
    for (uint32_t stage = 0; stage < of->variant->common.stage_count; stage += 2)
        out[VARYING_UVS + stage / 2] = join(uv_of(of, stage), uv_of(of, stage + 1));
}

shaded_vertex d3d_shade_vertex(vertex of, val item) {
    if (of.variant->tabled) of.address = table_address(TABLE_SHAPE(mesh_table), item);
    bool pinned = HAS(&of, BILLBOARD_PIXELS) || HAS(&of, BILLBOARD_SCREEN);
    bool billboard = pinned || HAS(&of, BILLBOARD_METRES);

    placed v = d3d_pose(&of);
    val own = v.position;
    if (billboard) v.position = vec(0, 0, 0);
    v = d3d_place(&of, v);
    if (billboard) v.normal = vec(0, 0, 1);
    if (HAS(&of, BILLBOARD_METRES)) v.position = mad(own, vec(1, 1, 0), v.position);
    if (HAS(&of, WIND)) v = d3d_bend_in_wind(&of, v, lane(own, 2));

    shaded_vertex out = {.clip = pinned ? d3d_pinned(&of, v.position, part(own, "xy"))
                                        : projected(v.position)};
    if (HAS(&of, INSTANCE_VISIBLE))
        out.clip = hidden_when(out.clip, lane(column_of(&of, GPU_INSTANCE_VISIBLE), 0), SM_EQUAL);
    pass_varyings(&of, v, out.varyings);
    return out;
}

static shaded_vertex shade_corner(vertex of) {
    if (!of.variant->tabled) return d3d_shade_vertex(of, (val){0});
    val corner = d3d_input_of(&of, D3D_CORNER);
    if (HAS(&of, WIDE_POINTS)) return d3d_shade_point_corner(of, corner);
    if (HAS(&of, WIDE_LINES)) return d3d_shade_segment_corner(of, corner);
    return d3d_shade_vertex(of, lane(corner, 0));
}

void d3d_write_vertex_shader(const d3d_variant *variant, uint32_t varyings, d3d_shaders *out) {
    shaded_vertex shaded = shade_corner((vertex){variant, out, {0}});
    val clip = variable(shaded.clip), w = lane(shaded.clip, 3);
    /* Direct3D 9 has the centres of its pixels at whole numbers. */
    assign(part(clip, "xy"), mad(UNIFORM(pass.half_pixel), w, part(clip, "xy")));
    /* What lies between the light and its map's near plane still casts a shadow. */
    if (variant->casts_shadows) assign(lane(clip, 2), least(lane(clip, 2), w));
    assign(sm_register(SM_OUTPUT, 0, 4), clip);
    for (varying each = 0; each < VARYING_COUNT; each++)
        if (varyings >> each & 1)
            assign(sm_register(SM_OUTPUT, 1 + each, 4), shaded.varyings[each]);
}
