#include "server/scene/camera.h"

#include "protocol/text.h"
#include "server/scene/depth_range.h"
#include "server/scene/nodes.h"
#include "server/scene/resolve.h"
#include "server/scene/subtree_bounds.h"
#include "server/scene/world.h"

static const vector Y_AXIS = {0, 1, 0}, Z_AXIS = {0, 0, 1};

/* OpenGL's camera looks along -Z with Y up. OpenCV's is turned half round about X. */
static double axis_sign(const camera *lens) {
    return lens->axes == WIRE_AXES_OPENCV ? -1 : 1;
}

static bool aim(const camera *lens, pose *local, wire_error *error) {
    vector gaze = vector_subtract(lens->target, local->position), up = lens->up;
    if (!(vector_length(gaze) > 0))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "target (%g, %g, %g) is the camera's position; they must differ",
                         lens->target.x, lens->target.y, lens->target.z);
    viewpoint view;
    if (!(lens->has_up ? viewpoint_place(&view, local->position, gaze, up)
                       : viewpoint_place(&view, local->position, gaze, Z_AXIS) ||
                             viewpoint_place(&view, local->position, gaze, Y_AXIS)))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "up (%g, %g, %g) is zero or along the line of sight; it must cross it",
                         up.x, up.y, up.z);
    affine axes = view.to_world;
    for (int i = 1; i < 3; i++) axes.axes[i] = vector_scale(axes.axes[i], axis_sign(lens));
    memcpy(local->rotation, pose_from_affine(&axes).rotation, sizeof local->rotation);
    return true;
}

bool camera_may_stand_at(const camera *lens, pose local, wire_error *error) {
    return !lens->aimed || aim(lens, &local, error);
}

static bool edit_placement(camera *lens, pose *local, const wire_camera *args, wire_error *error) {
    if (wire_has(args->rotation_xyzw) && (wire_has(args->target) || wire_has(args->up)))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "give rotation_xyzw, or target and up, not both");
    if (args->position.given) local->position = vector_from(args->position.value);
    if (args->axes.given) lens->axes = args->axes.value;
    if (args->up.given) lens->up = vector_from(args->up.value), lens->has_up = !args->up.nil;
    if (args->rotation_xyzw.given || (args->target.nil && lens->aimed)) {
        memcpy(local->rotation, args->rotation_xyzw.value, sizeof local->rotation);
        lens->aimed &= args->rotation_xyzw.nil && !args->target.nil;
    }
    if (wire_has(args->target)) lens->target = vector_from(args->target.value), lens->aimed = true;
    if (wire_has(args->up) && !lens->aimed)
        return wire_fail(error, WIRE_BAD_ARGUMENT, "up needs a target");
    return !lens->aimed || aim(lens, local, error);
}

static bool calibrate(camera *lens, const wire_intrinsics *args, wire_error *error) {
    if (wire_has(args->width) != wire_has(args->height))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "intrinsics must have both width and height, or neither");
    if (!wire_within_limit("intrinsics.width", args->width.value, WIRE_MAX_IMAGE_PIXELS, error) ||
        !wire_within_limit("intrinsics.height", args->height.value, WIRE_MAX_IMAGE_PIXELS, error))
        return false;
    lens->calibration = (imaging){
        (uint32_t)args->width.value, (uint32_t)args->height.value, args->fx.value, args->fy.value,
        args->cx.value + 0.5,        .cy = args->cy.value + 0.5};
    memcpy(lens->calibration.distortion, args->distortion.value,
           sizeof lens->calibration.distortion);
    lens->kind = LENS_CALIBRATED;
    return true;
}

static bool edit_projection(camera *lens, const wire_camera *args, wire_error *error) {
    if (wire_has(args->fov_y_degrees) + wire_has(args->ortho_height) + wire_has(args->intrinsics) >
        1)
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "give only one of fov_y_degrees, ortho_height and intrinsics");
    if (wire_has(args->fov_y_degrees) ||
        (args->ortho_height.nil && lens->kind == LENS_ORTHOGRAPHIC) ||
        (args->intrinsics.nil && lens->kind == LENS_CALIBRATED))
        lens->kind = LENS_PERSPECTIVE;
    if (wire_has(args->ortho_height))
        lens->kind = LENS_ORTHOGRAPHIC, lens->ortho_height = args->ortho_height.value;
    return !wire_has(args->intrinsics) || calibrate(lens, args->intrinsics.value, error);
}

/* A `fresh` lens takes the defaults of the fields that are absent. */
static bool edit_camera(camera *lens, pose *local, const wire_camera *args, bool fresh,
                        wire_error *error) {
    if (fresh || args->fov_y_degrees.given) lens->fov_y_degrees = args->fov_y_degrees.value;
    if (fresh || args->near.given) lens->near = args->near.value;
    if (fresh || args->far.given) lens->far = args->far.value;
    if (fresh || args->layers.given) lens->layers = args->layers.value;
    if (lens->near >= lens->far)
        return wire_fail(error, WIRE_BAD_ARGUMENT, "near is %g; it must be less than far, %g",
                         lens->near, lens->far);
    return edit_projection(lens, args, error) && edit_placement(lens, local, args, error);
}

/* Makes a camera if `place` is 0. */
static bool store_camera(edit *change, uint32_t place, const wire_camera *args) {
    graph *tree = edit_graph(change);
    camera *kept = graph_ties(tree, place)->lens, lens = place ? *kept : (camera){0};
    pose local = graph_node(tree, place)->local;
    if (!edit_camera(&lens, &local, args, !place, &change->error)) return false;
    if (!place) kept = malloc(sizeof *kept);
    if (!kept) return wire_out_of_memory(&change->error);
    node_links links;
    if (!node_links_prepare(change, place, &args->name, &args->parent, &links)) {
        if (!place) free(kept);
        return false;
    }
    place = node_links_set(change, place, &links, args->id.value, KIND_CAMERA);
    *kept = lens;
    graph_ties(tree, place)->lens = kept;
    graph_node(tree, place)->local = local;
    return true;
}

bool camera_create(edit *change, const wire_camera *args) {
    return ids_claim(change->objects, args->id.value, &change->error) &&
           store_camera(change, 0, args);
}

bool camera_update(edit *change, const wire_camera *args) {
    uint32_t place;
    return ids_find_index(change->objects, "id", args->id.value, KIND_CAMERA, &place,
                          &change->error) &&
           store_camera(change, place, args);
}

/* ---- Looking through one ---- */

static bool find_stored(scene_client *client, wire_target wanted, uint32_t *place,
                        wire_error *error) {
    if (!wanted.path.data && !wanted.key) {
        error->id = wanted.id;
        return ids_find_index(&client->objects, "camera", wanted.id, KIND_CAMERA, place, error);
    }
    if (!nodes_find(client, "camera", wanted, place, error)) return false;
    if (graph_ties(&client->home->nodes, *place)->lens) return true;
    if (wanted.key)
        return wire_fail(error, WIRE_BAD_ARGUMENT, "camera is a node's key; it must be a camera's");
    return wire_fail(error, WIRE_BAD_ARGUMENT, "camera \"%s\" is a node; it must be a camera",
                     wire_excerpt_of(wanted.path).text);
}

static bool find_holder(scene_client *client, const wire_camera *fields, uint32_t *place,
                        wire_error *error) {
    if (!wire_has(fields->follow))
        return nodes_find(client, "parent", fields->parent.value, place, error);
    if (wire_has(fields->parent))
        return wire_fail(error, WIRE_BAD_ARGUMENT, "give parent or follow, not both");
    return nodes_find(client, "follow", fields->follow.value, place, error);
}

static bool place_lens(scene_client *client, wire_target wanted, camera *lens, viewpoint *view,
                       wire_error *error) {
    const graph *tree = &client->home->nodes;
    const wire_camera *fields = wanted.fields;
    pose local = POSE_IDENTITY;
    uint32_t place;
    if (fields ? !find_holder(client, fields, &place, error) ||
                     !edit_camera(lens, &local, fields, true, error)
               : !find_stored(client, wanted, &place, error))
        return false;
    if (!nodes_check_placed(tree, "camera", place, error)) return false;
    if (!fields) *lens = *graph_ties(tree, place)->lens;

    affine holder = graph_world_transform(tree, graph_node(tree, place));
    if (fields && wire_has(fields->follow))
        memcpy(holder.axes, AFFINE_IDENTITY.axes, sizeof holder.axes);
    affine offset = affine_from_pose(&local), placed = affine_combine(&holder, &offset);
    double sign = axis_sign(lens);
    return viewpoint_place(view, placed.origin, vector_scale(placed.axes[2], -sign),
                           vector_scale(placed.axes[1], sign)) ||
           wire_fail(error, WIRE_BAD_ARGUMENT,
                     "the camera rides on a node whose scale flattens it");
}

/* A calibration that has a size supplies what the request leaves out, in its own proportions. */
static bool choose_size(const camera *lens, const wire_size_slot *width,
                        const wire_size_slot *height, uint32_t longest, imaging *image,
                        wire_error *error) {
    const imaging *own = &lens->calibration;
    uint64_t across = width->value, down = height->value;
    if (!wire_within_limit("width", across, longest, error) ||
        !wire_within_limit("height", down, longest, error))
        return false;
    if (lens->kind == LENS_CALIBRATED && own->width) {
        if (!wire_has(*width))
            across = wire_has(*height) ? MAX((down * own->width + own->height / 2) / own->height, 1)
                                       : own->width;
        if (!wire_has(*height)) down = MAX((across * own->height + own->width / 2) / own->width, 1);
    }
    *image = (imaging){.width = (uint32_t)across, .height = (uint32_t)down};
    return wire_within_limit("the calibrated size", MAX(across, down), longest, error) &&
           wire_within_limit("width x height", across * down, WIRE_MAX_IMAGE_PIXELS, error);
}

static void focus(const camera *lens, imaging *image) {
    const imaging *own = &lens->calibration;
    if (lens->kind == LENS_CALIBRATED) {
        double across = own->width ? (double)image->width / own->width : 1;
        double down = own->height ? (double)image->height / own->height : 1;
        image->fx = own->fx * across, image->cx = own->cx * across;
        image->fy = own->fy * down, image->cy = own->cy * down;
        memcpy(image->distortion, own->distortion, sizeof image->distortion);
        return;
    }
    double seen = lens->kind == LENS_ORTHOGRAPHIC ? lens->ortho_height
                                                  : 2 * tan(lens->fov_y_degrees * M_PI / 360);
    image->fx = image->fy = image->height / seen;
    image->cx = image->width / 2.0, image->cy = image->height / 2.0;
}

bool camera_find(scene_client *client, const wire_reference_slot *wanted,
                 const wire_size_slot *width, const wire_size_slot *height, viewpoint *view,
                 wire_error *error) {
    graph *tree = &client->home->nodes;
    *view = (viewpoint){0};
    camera lens = {.fov_y_degrees = 35, .far = INFINITY, .layers = UINT32_MAX}; /* for framing */
    if ((wire_has(*wanted) && !place_lens(client, wanted->value, &lens, view, error)) ||
        !choose_size(&lens, width, height, client->all->renderer->max_image_side, &view->image,
                     error))
        return false;
    focus(&lens, &view->image);
    view->orthographic = lens.kind == LENS_ORTHOGRAPHIC;
    view->near = lens.near, view->far = lens.far;
    view->layers = lens.layers;
    view->detail_scale = view->image.fy;
    view->detail_flat = view->orthographic;
    if (view->orthographic) view->far = depth_range_far(tree, view);
    if (wire_has(*wanted)) return true;
    box bounds = subtree_bounds(tree, GRAPH_ROOT);
    viewpoint_frame(view, &bounds);
    return true;
}

bool camera_straighten(scene_client *client, viewpoint *view, warp **bent, wire_error *error) {
    *bent = NULL;
    if (!is_distorted(&view->image)) return true;
    *bent = warp_obtain(&client->all->warps, &view->image, client->all->renderer->max_image_side);
    if (!*bent) return wire_out_of_memory(error);
    view->image = (*bent)->pinhole;
    return true;
}
