#include "server/cli/render_camera.h"

#include "server/cli/cli.h"

#include <inttypes.h>
#include <math.h>

/* The size of a picture that asks for none. */
enum { USUAL_WIDTH = 640, USUAL_HEIGHT = 480 };

static bool find_request(film_camera *of, recording_moment at, const recorded_request **found) {
    wire_error error;
    return request_find(of->requests, at, found, &error) || !cli_fail("%s", error.message);
}

static bool has_camera(const rw_render_desc *desc) {
    return desc->camera.id || desc->camera_path || desc->camera_key || desc->inline_camera;
}

/* A client that had the server frame the scene all along is shown what it saw. */
bool film_camera_prepare(film_camera *of) {
    of->reframes = true;
    for (size_t i = 1; i < of->survey.count && of->reframes; i++) {
        const recorded_request *request;
        if (!find_request(of, of->survey.moments[i], &request)) return false;
        of->reframes =
            request && request->frame == of->survey.moments[i].frame && !has_camera(&request->desc);
    }
    return true;
}

/* ---- Framing ---- */

static void include(rw_bounds *all, const rw_bounds *more) {
    if (!more->found) return;
    if (!all->found) *all = *more;
    all->min = (rw_vec3){fmin(all->min.x, more->min.x), fmin(all->min.y, more->min.y),
                         fmin(all->min.z, more->min.z)};
    all->max = (rw_vec3){fmax(all->max.x, more->max.x), fmax(all->max.y, more->max.y),
                         fmax(all->max.z, more->max.z)};
}

/* Measures them when first needed, and comes back to the frame. */
static bool obtain_bounds(film_camera *of, uint64_t frame) {
    for (size_t i = 0; i < of->survey.count && !of->has_bounds; i++) {
        rw_bounds bounds;
        if (!private_player_measure(of->run, of->survey.moments[i].frame, &bounds)) return false;
        include(&of->bounds, &bounds);
    }
    of->has_bounds = true;
    return private_player_seek(of->run, frame);
}

static bool frame_scene(film_camera *of, uint64_t frame, rw_render_desc *desc) {
    const render_view *view = &of->job->view;
    if (of->reframes && !view->given && !(view->fov_y_degrees > 0)) return true;
    if (!obtain_bounds(of, frame)) return false;
    double width = desc->width ? desc->width : USUAL_WIDTH;
    of->camera =
        render_view_camera(view, &of->bounds, width / (desc->height ? desc->height : USUAL_HEIGHT));
    desc->inline_camera = &of->camera;
    return true;
}

/* ---- Choosing ---- */

static bool place_new_camera(film_camera *of, uint64_t frame) {
    if (!of->job->view.has_target && !obtain_bounds(of, frame)) return false;
    of->camera = render_view_placed(&of->job->view, &of->bounds);
    return true;
}

/* A request of another frame may name a camera, or a node, that is not there now. */
static bool is_there(const film_camera *of, const recorded_request *request, uint64_t frame) {
    rw_ref named = request->named;
    if (!named.id && !named.path && !named.key) return true;
    return !rw_player_act_as(of->run->player, request->client) &&
           (request->frame == frame ||
            !rw_node_transform(of->run->client, named, &(rw_transform){0}));
}

/* Returns what stands in the way, or NULL. */
static const char *take_recorded_camera(film_camera *of, const recorded_request *request,
                                        uint64_t frame, rw_render_desc *desc) {
    const rw_render_desc *recorded = &request->desc;
    rw_node_details followed = {0};
    if (recorded->inline_camera && !request->follows && request->named.key)
        return "has a key for its parent";
    if (!is_there(of, request, frame) ||
        (request->follows && rw_node_describe(of->run->client, request->named, &followed)))
        return "is not there";
    desc->camera = recorded->camera;
    desc->camera_path = recorded->camera_path;
    desc->camera_key = recorded->camera_key;
    if (!recorded->inline_camera) return NULL;
    of->camera = *recorded->inline_camera;
    of->camera.follow = followed.key;
    desc->inline_camera = &of->camera;
    return NULL;
}

static bool choose_camera(film_camera *of, recording_moment at, const recorded_request *request,
                          rw_render_desc *desc) {
    const render_job *job = of->job;
    desc->camera_path = job->camera_name;
    if (job->camera_name) return true;
    if (of->path || job->view.has_position) {
        desc->inline_camera = &of->camera;
        if (!of->path) return place_new_camera(of, at.frame);
        of->camera = camera_path_at(of->path, at.time);
        return true;
    }
    if (!request || !has_camera(&request->desc) || job->view.given || job->view.fov_y_degrees > 0)
        return frame_scene(of, at.frame, desc);
    const char *obstacle = take_recorded_camera(of, request, at.frame, desc);
    if (!obstacle) return true;
    if (!of->has_warned)
        cli_warn("at frame %" PRIu64 " the recorded camera %s, so the scene is framed", at.frame,
                 obstacle);
    of->has_warned = true;
    return private_player_seek(of->run, at.frame) && frame_scene(of, at.frame, desc);
}

bool film_camera_go(film_camera *of, recording_moment at, rw_render_desc *desc) {
    const recorded_request *request;
    if (!private_player_seek(of->run, at.frame) || !find_request(of, at, &request)) return false;
    *desc = of->job->picture;
    desc->planes = 1 << of->job->plane;
    if (request) {
        const rw_render_desc *recorded = &request->desc;
        if (!desc->width) desc->width = recorded->width, desc->height = recorded->height;
        if (!desc->samples) desc->samples = recorded->samples;
        if (!desc->background.exact) desc->background = recorded->background;
    }
    return choose_camera(of, at, request, desc);
}
