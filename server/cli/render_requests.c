#include "server/cli/render_requests.h"

#include "protocol/text.h"

#include <stdlib.h>

struct request_finder {
    recording *source;
    const char *world;
    wire_decoder decoder;

    bool begun, ended;
    uint64_t frame_sought, frame_read; /* the latest of each */
    bool frame_is_unseen;              /* no request has been read since that frame */

    bool has_request;
    recorded_request request;
    rw_camera_desc camera;
    char *path;
};

request_finder *request_finder_create(recording *source, const char *world) {
    request_finder *made = malloc(sizeof *made);
    if (made) *made = (request_finder){.source = source, .world = world};
    if (made && wire_decoder_init(&made->decoder)) return made;
    free(made);
    return NULL;
}

void request_finder_destroy(request_finder *doomed) {
    if (!doomed) return;
    wire_decoder_deinit(&doomed->decoder);
    free(doomed->path);
    free(doomed);
}

/* ---- From a request's fields to the library's descriptor ---- */

static rw_vec3 vec3_from(wire_vec3_slot slot) {
    return (rw_vec3){slot.value[0], slot.value[1], slot.value[2]};
}

static rw_intrinsics intrinsics_from(const wire_intrinsics *fields) {
    if (!fields) return (rw_intrinsics){0};
    rw_intrinsics lens = {fields->fx.value,
                          fields->fy.value,
                          fields->cx.value,
                          fields->cy.value,
                          .width = fields->width.value,
                          fields->height.value};
    memcpy(lens.distortion, fields->distortion.value, sizeof lens.distortion);
    return lens;
}

static rw_camera_desc camera_from(const wire_camera *fields, rw_ref parent) {
    const double *xyzw = fields->rotation_xyzw.value;
    rw_camera_desc camera = {
        .parent = {parent.id},
        .parent_path = parent.path,
        .position = vec3_from(fields->position),
        .target = vec3_from(fields->target),
        .up = vec3_from(fields->up),
        .fov_y_degrees = wire_has(fields->fov_y_degrees) ? fields->fov_y_degrees.value : 0,
        .ortho_height = fields->ortho_height.value,
        .intrinsics = intrinsics_from(fields->intrinsics.value),
        .layers = fields->layers.value,
        .near_clip = fields->near.value,
        .far_clip = wire_has(fields->far) ? fields->far.value : 0,
    };
    /* To the library, no layers means all. A near plane beyond everything sees as little. */
    if (!camera.layers) camera.near_clip = WIRE_HUGE, camera.far_clip = 0;
    if (wire_has(fields->target)) return camera;
    camera.rotation = (rw_quat){xyzw[0], xyzw[1], xyzw[2], xyzw[3]};
    camera.axes = fields->axes.value;
    return camera;
}

#define INHERITED(field) (view->field.given ? view->field : whole->field)

static bool describe(request_finder *finder, const wire_render *whole) {
    const wire_render *view = whole->views.value.count ? whole->views.value.data : whole;
    wire_target camera = INHERITED(camera).value;
    const wire_camera *fields = camera.fields;
    bool follows = fields && wire_has(fields->follow);
    wire_target target = follows ? fields->follow.value : fields ? fields->parent.value : camera;
    free(finder->path);
    finder->path = target.path.data ? wire_text_duplicate(target.path) : NULL;
    rw_ref named = finder->request.named = (rw_ref){target.id, finder->path, target.key};
    finder->request.follows = follows;
    if (fields) finder->camera = camera_from(fields, follows ? (rw_ref){0} : named);

    wire_color_slot background = INHERITED(background);
    wire_size_slot width = INHERITED(width), height = INHERITED(height);
    finder->request.desc = (rw_render_desc){
        .camera = {camera.id},
        .camera_path = fields ? NULL : finder->path,
        .camera_key = camera.key,
        .inline_camera = fields ? &finder->camera : NULL,
        .width = wire_has(width) ? MIN(width.value, UINT32_MAX) : 0,
        .height = wire_has(height) ? MIN(height.value, UINT32_MAX) : 0,
        .background = rw_rgba(background.value[0], background.value[1], background.value[2],
                              background.value[3]),
        .samples = MIN(INHERITED(samples).value, UINT32_MAX),
    };
    return finder->path || !target.path.data;
}

/* ---- Searching ---- */

/* A client's own file also holds requests that made no sense. */
static bool keep_request(request_finder *finder, recording_item item, wire_error *error) {
    wire_message message;
    wire_args args;
    if (!wire_next_message(&item.commands, &message) || message.command != WIRE_RENDER ||
        !wire_decode_call(&finder->decoder, &message, &args, &(wire_error){0}))
        return true;
    finder->has_request = true;
    finder->frame_is_unseen = false;
    finder->request = (recorded_request){
        .client = item.entry.client, .episode = item.entry.episode, .frame = finder->frame_read};
    return describe(finder, &args.render) || wire_out_of_memory(error);
}

static bool read_entry(request_finder *finder, wire_error *error) {
    recording_item item;
    recording_status status = recording_next(finder->source, RECORDING_AS_STORED, &item, error);
    if (status != RECORDING_ENTRY) return finder->ended = status == RECORDING_END;
    if (strcmp(item.entry.world, finder->world) != 0) return true;
    if (item.entry.kind == ENTRY_FRAME || item.entry.jump) {
        finder->frame_read = item.entry.frame;
        finder->frame_is_unseen = true;
    }
    return item.entry.kind != ENTRY_RENDER || !finder->frame_is_unseen ||
           keep_request(finder, item, error);
}

static bool read_past(request_finder *finder, uint64_t frame, wire_error *error) {
    while (!finder->ended && finder->frame_read <= frame)
        if (!read_entry(finder, error)) return false;
    return true;
}

/* Starts from ever earlier keyframes, until a request lies between there and the frame. */
static bool search_back(request_finder *finder, uint64_t frame, wire_error *error) {
    uint64_t landed = frame;
    do {
        if (!recording_seek_further_back(finder->source, frame, &landed, error)) return false;
        finder->frame_read = landed;
        finder->ended = finder->has_request = finder->frame_is_unseen = false;
        if (!read_past(finder, frame, error)) return false;
    } while (!finder->has_request && landed);
    return true;
}

bool request_find(request_finder *finder, recording_moment at, const recorded_request **found,
                  wire_error *error) {
    *found = NULL;
    if (!recording_summary_of(finder->source)->renders) return true;
    bool goes_on = finder->begun && at.frame >= finder->frame_sought;
    finder->begun = true;
    finder->frame_sought = at.frame;
    if (!(goes_on ? read_past : search_back)(finder, at.frame, error)) return false;
    while (!finder->ended && !(finder->has_request && finder->request.episode >= at.episode))
        if (!read_entry(finder, error)) return false;
    if (finder->has_request) *found = &finder->request;
    return true;
}
