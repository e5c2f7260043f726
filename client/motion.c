/* Clips, their playing, and joints. */
#include "client/fields.h"

_Static_assert((int)RW_PROPERTY_MORPH_WEIGHTS == WIRE_MOVES_MORPHS &&
                   (int)RW_KEYS_CUBIC == WIRE_KEYS_CUBIC,
               "the header lists choices in the table's order");

/* ---- Clips ---- */

/* SIZE_MAX, which is too long to send, if there are more than that. */
static size_t value_bytes(const rw_channel *channel) {
    size_t width = channel->property == RW_PROPERTY_ROTATION ? 4 : 3;
    if (channel->property == RW_PROPERTY_MORPH_WEIGHTS) width = MAX(channel->morph_count, 1);
    size_t size = sizeof(float) * (channel->interpolation == RW_KEYS_CUBIC ? 3 : 1);
    bool overflows = __builtin_mul_overflow(size, width, &size) ||
                     __builtin_mul_overflow(size, channel->key_count, &size);
    return overflows ? SIZE_MAX : size;
}

static rw_clip create_clip(rw_client *client, const rw_clip_desc *desc, wire_channel *channels) {
    for (size_t i = 0; i < desc->channel_count; i++) {
        const rw_channel *channel = &desc->channels[i];
        if (check_reserved(client, WIRE_CLIP_CREATE, channel)) return (rw_clip){0};
        channels[i] = (wire_channel){
            .node = WIRE_GIVEN(channel->node.id),
            .property = WIRE_GIVEN(channel->property),
            .interpolation = UNLESS_ZERO(channel->interpolation),
            .times = WIRE_GIVEN({channel->times, channel->key_count}),
            .values = WIRE_GIVEN({channel->values, value_bytes(channel)}),
        };
    }
    wire_clip args = {
        .name = GIVEN_IF(desc->name, text_of(desc->name)),
        .duration = UNLESS_ZERO(desc->duration),
        .channels = WIRE_GIVEN({channels, desc->channel_count}),
    };
    return (rw_clip){rwi_create(client, WIRE_CLIP_CREATE, &args, &args.id)};
}

/* The server would end the connection over a list that is far too long. */
static rw_status check_channels(rw_client *client, const rw_clip_desc *desc) {
    if (desc->channel_count > RW_MAX_CHANNELS)
        return rwi_refuse(client, RW_ERR_LIMIT, WIRE_CLIP_CREATE, 0,
                          "the clip has %zu channels, but the limit is %d", desc->channel_count,
                          RW_MAX_CHANNELS);
    if (desc->channel_count && !desc->channels)
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, WIRE_CLIP_CREATE, 0,
                          "channels is NULL, but its length is %zu", desc->channel_count);
    return RW_OK;
}

rw_clip rw_clip_create(rw_client *client, const rw_clip_desc *desc) {
    desc = OR_DEFAULTS(rw_clip_desc, desc);
    rw_clip clip = {0};
    if (check_reserved(client, WIRE_CLIP_CREATE, desc) || check_channels(client, desc)) return clip;
    wire_channel *channels = malloc(MAX(desc->channel_count, 1) * sizeof *channels);
    if (channels)
        clip = create_clip(client, desc, channels);
    else
        rwi_starve(client, WIRE_CLIP_CREATE);
    free(channels);
    return clip;
}

/* ---- Playing them ---- */

static wire_animation running_fields(rw_node node, uint32_t fields, const rw_animation_desc *desc) {
    return (wire_animation){
        .id = WIRE_GIVEN(node.id),
        .layer = UNLESS_ZERO(desc->layer),
        .time = GIVEN_IF(fields & RW_ANIMATION_TIME, desc->time),
        .speed = GIVEN_IF(fields & RW_ANIMATION_SPEED, desc->paused ? 0 : desc->speed),
        .loop = GIVEN_IF(fields & RW_ANIMATION_NO_LOOP, !desc->no_loop),
        .weight = GIVEN_IF(fields & RW_ANIMATION_WEIGHT, desc->weightless ? 0 : desc->weight),
    };
}

rw_status rw_animation_play(rw_client *client, rw_node node, const rw_animation_desc *desc) {
    desc = OR_DEFAULTS(rw_animation_desc, desc);
    rw_status status = check_reserved(client, WIRE_ANIMATION_PLAY, desc);
    if (status) return status;
    if ((desc->clip.id != 0) + (desc->name != NULL) + (desc->index != 0) > 1)
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, WIRE_ANIMATION_PLAY, node.id,
                          "give only one of clip, name and index");

    uint32_t nonzero = bit_if(desc->time != 0, RW_ANIMATION_TIME) |
                       bit_if(desc->speed != 0 || desc->paused, RW_ANIMATION_SPEED) |
                       bit_if(desc->no_loop, RW_ANIMATION_NO_LOOP) |
                       bit_if(desc->weight != 0 || desc->weightless, RW_ANIMATION_WEIGHT);
    wire_animation args = running_fields(node, nonzero, desc);
    args.clip = (wire_reference_slot)GIVEN_IF(desc->clip.id || desc->name,
                                              target_of(desc->clip.id, desc->name));
    args.index = (wire_u32_slot)UNLESS_ZERO(desc->index);
    args.fade = (wire_real_slot)UNLESS_ZERO(desc->fade);
    return rwi_notify(client, WIRE_ANIMATION_PLAY, &args);
}

rw_status rw_animation_update(rw_client *client, rw_node node, uint32_t fields,
                              const rw_animation_desc *desc) {
    wire_animation args = running_fields(node, fields, OR_DEFAULTS(rw_animation_desc, desc));
    rw_status status =
        check_fields(client, WIRE_ANIMATION_UPDATE, node.id, fields, RW_ANIMATION_WEIGHT);
    return status ? status : rwi_notify(client, WIRE_ANIMATION_UPDATE, &args);
}

rw_status rw_animation_stop(rw_client *client, rw_node node, uint32_t layer, double fade) {
    wire_animation args = {
        .id = WIRE_GIVEN(node.id),
        .layer = GIVEN_IF(layer != RW_ALL_ANIMATIONS, layer),
        .fade = UNLESS_ZERO(fade),
    };
    return rwi_notify(client, WIRE_ANIMATION_STOP, &args);
}

/* ---- Joints ---- */

rw_status rw_joints_update(rw_client *client, const rw_joints_desc *desc) {
    desc = OR_DEFAULTS(rw_joints_desc, desc);
    wire_joints args = {
        .value = WIRE_GIVEN({desc->value, desc->count}),
        .ids = GIVEN_IF(desc->nodes || !desc->node.id, {desc->nodes, desc->count}),
        .node = UNLESS_ZERO(desc->node.id),
        .index = GIVEN_IF(desc->index, {desc->index, desc->count}),
    };
    rw_status status = check_reserved(client, WIRE_JOINTS_UPDATE, desc);
    return status ? status : rwi_notify(client, WIRE_JOINTS_UPDATE, &args);
}
