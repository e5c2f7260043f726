/* Following a node, and looking through a client's camera. The server does both as it draws, so
 * nothing lags. What is noted here is for carrying on from the same view afterwards. */
#include "server/view/internal.h"

#include <string.h>

static bool locate(viewer *of, rw_key node, rw_vec3 *position) {
    rw_transform place;
    if (rw_node_transform(of->client, rw_ref_key(node), &place)) return false;
    *position = place.position;
    return true;
}

/* Notes the upright camera that is most like a client's. */
static bool borrow(viewer *of, rw_key key) {
    rw_node_details lens;
    rw_vec3 position;
    if (rw_node_describe(of->client, rw_ref_key(key), &lens) || strcmp(lens.kind, "camera") != 0 ||
        !locate(of, key, &position))
        return false;
    /* One that looks straight down or up is tipped a little, so that it keeps its heading. */
    rw_vec3 gaze = lens.forward;
    if (hypot(gaze.x, gaze.y) < 1e-3) gaze = vec3_along(gaze, lens.up, -gaze.z * 2e-3);
    double ahead = vec3_dot(vec3_between(position, bounds_centre(&of->scene)), gaze);
    double distance = ahead > 0 ? ahead : rig_distance(&of->state.camera);
    of->borrowed_aspect = lens.height ? (double)lens.width / lens.height : 0;
    of->borrowed = (viewer_camera){
        position, vec3_along(position, gaze, distance),
        .fov_y_degrees = lens.fov_y_degrees > 0 ? lens.fov_y_degrees : RIG_AT_FIRST.fov_y_degrees};
    return true;
}

static void stop_following(viewer *of) {
    rig_shift(&of->state.camera, of->anchor, 1);
    of->state.camera.following = 0;
    of->anchor = (rw_vec3){0};
    viewer_mark_stale(of);
}

static void stop_looking_through(viewer *of) {
    viewer_camera camera = of->borrowed;
    /* Bars above and below become part of the view. */
    double widening = fmax(of->borrowed_aspect / viewer_aspect(of), 1);
    camera.fov_y_degrees = atan(rig_spread(&camera) / 2 * widening) * 360 / M_PI;
    camera.following = of->state.camera.following;
    rig_shift(&camera, of->anchor, -1);
    of->state.camera.through = 0;
    viewer_mark_stale(of);
    viewer_move(of, &camera);
}

bool viewer_track(viewer *of) {
    const viewer_camera *camera = &of->state.camera;
    bool lost_node = camera->following && !locate(of, camera->following, &of->anchor);
    bool lost_camera = camera->through && !borrow(of, camera->through);
    if (lost_node) {
        stop_following(of);
        viewer_notify(of, "the node that you were following has gone");
    }
    if (lost_camera) {
        stop_looking_through(of);
        viewer_notify(of, "the camera that you were looking through has gone");
    }
    return lost_node || lost_camera;
}

viewer_camera viewer_take_over(viewer *of) {
    if (of->state.camera.through) viewer_track(of);
    if (of->state.camera.through) stop_looking_through(of);
    return of->state.camera;
}

viewer_camera viewer_camera_in_world(viewer *of) {
    viewer_track(of);
    if (of->state.camera.through) return of->borrowed;
    viewer_camera camera = of->state.camera;
    camera.following = 0;
    rig_shift(&camera, of->anchor, 1);
    return camera;
}

/* The camera turns to the node, so that orbiting goes round it. */
void viewer_follow(viewer *of, rw_key node) {
    if (!node) {
        viewer_track(of);
        stop_following(of);
        return;
    }
    viewer_camera camera = viewer_camera_in_world(of), turned = camera;
    rw_bounds extent;
    rw_vec3 anchor;
    if (!viewer_extent(of, node, &extent) || !locate(of, node, &anchor)) return;
    turned.target = bounds_centre(&extent);
    if (rig_is_sound(&turned)) camera = turned;
    camera.following = node;
    rig_shift(&camera, anchor, -1);
    viewer_set_camera(of, &camera);
}

void viewer_look_through(viewer *of, rw_key camera) {
    if (!camera) {
        viewer_take_over(of);
    } else if (borrow(of, camera)) {
        viewer_camera own = of->state.camera;
        own.through = camera;
        viewer_move(of, &own);
    } else {
        viewer_notify(of, "there is no such camera to look through");
    }
}

void viewer_next_camera(viewer *of) {
    rw_tree tree;
    if (!viewer_succeeded(of, rw_node_tree(of->client, RW_WORLD, RW_ANY_DEPTH, &tree))) return;
    viewer_camera own = of->state.camera;
    bool passed = !own.through;
    for (size_t row = 0; row < tree.count; row++) {
        if (passed && (tree.flags[row] & (RW_TREE_CAMERA | RW_TREE_ORPHAN)) == RW_TREE_CAMERA) {
            viewer_look_through(of, tree.key[row]);
            return;
        }
        passed |= tree.key[row] == own.through;
    }
    if (own.through) {
        own.through = 0;
        viewer_move(of, &own);
    } else {
        viewer_notify(of, "this world has no cameras to look through");
    }
}

void viewer_set_camera(viewer *of, const viewer_camera *camera) {
    viewer_camera own = *camera;
    rw_key through = own.through;
    rw_vec3 anchor = {0};
    if (!rig_is_sound(&own)) {
        viewer_notify(of, "a camera needs a target apart from its position, and a field of view "
                          "between 0 and 180 degrees");
    } else if (own.following && !locate(of, own.following, &anchor)) {
        viewer_notify(of, "there is no such node to follow");
    } else {
        own.through = 0;
        of->anchor = anchor;
        of->solid_depth = rig_distance(&own);
        viewer_move(of, &own);
        if (through) viewer_look_through(of, through);
    }
}
