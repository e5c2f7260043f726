#include "server/scene/camera.h"

#include "protocol/text.h"
#include "server/scene/nodes.h"
#include "server/scene/paths.h"
#include "server/scene/world.h"

static const vector Y_AXIS = {0, 1, 0}, Z_AXIS = {0, 0, 1};

/* False if the two directions leave the picture's up undecided. */
static bool orient(viewpoint *view, vector forward, vector up) {
    view->forward = vector_unit(forward);
    vector right = vector_cross(view->forward, vector_unit(up));
    view->right = vector_unit(right);
    view->up = vector_cross(view->right, view->forward);
    return vector_length(right) > 1e-9;
}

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
    if (!(lens->has_up ? orient(&view, gaze, up)
                       : orient(&view, gaze, Z_AXIS) || orient(&view, gaze, Y_AXIS)))
        return wire_fail(error, WIRE_BAD_ARGUMENT,
                         "up (%g, %g, %g) is zero or along the line of sight; it must cross it",
                         up.x, up.y, up.z);
    double sign = axis_sign(lens);
    affine axes = {{view.right, vector_scale(view.up, sign), vector_scale(view.forward, -sign)},
                   local->position};
    memcpy(local->rotation, pose_from_affine(&axes).rotation, sizeof local->rotation);
    return true;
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

/* A `fresh` lens takes the defaults of the fields that are absent. */
static bool edit_camera(camera *lens, pose *local, const wire_camera *args, bool fresh,
                        wire_error *error) {
    if (fresh || args->fov_y_degrees.given) lens->fov_y_degrees = args->fov_y_degrees.value;
    if (fresh || args->near.given) lens->near = args->near.value;
    if (fresh || args->far.given) lens->far = args->far.value;
    if (lens->near >= lens->far)
        return wire_fail(error, WIRE_BAD_ARGUMENT, "near is %g; it must be less than far, %g",
                         lens->near, lens->far);
    return edit_placement(lens, local, args, error);
}

/* Makes a camera if `place` is 0. */
static bool store_camera(edit *change, uint32_t place, const wire_camera *args) {
    graph *tree = &change->client->home->nodes;
    camera *kept = graph_node(tree, place)->lens, lens = place ? *kept : (camera){0};
    pose local = graph_node(tree, place)->local;
    if (!edit_camera(&lens, &local, args, !place, &change->error)) return false;
    if (!place) kept = malloc(sizeof *kept);
    if (!kept) return wire_out_of_memory(&change->error);
    node_links links;
    if (!node_links_prepare(change, place, &args->name, &args->parent, &links)) {
        if (!place) free(kept);
        return false;
    }
    node *stored =
        graph_node(tree, node_links_set(change, place, &links, args->id.value, KIND_CAMERA));
    *kept = lens;
    stored->lens = kept;
    stored->local = local;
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
    if (!wanted.path.data) {
        error->id = wanted.id;
        return ids_find_index(&client->objects, "camera", wanted.id, KIND_CAMERA, place, error);
    }
    *place = paths_find(&client->home->nodes, wanted.path, client);
    if (!*place)
        return wire_fail(error, WIRE_UNKNOWN_ID, "camera \"%s\" is not a path in this world",
                         wire_excerpt_of(wanted.path).text);
    return graph_node(&client->home->nodes, *place)->lens ||
           wire_fail(error, WIRE_BAD_ARGUMENT, "camera \"%s\" is a node; it must be a camera",
                     wire_excerpt_of(wanted.path).text);
}

bool camera_find(scene_client *client, wire_target wanted, viewpoint *view, wire_error *error) {
    const graph *tree = &client->home->nodes;
    const wire_camera *fields = wanted.fields;
    pose local = POSE_IDENTITY;
    uint32_t place;
    *view = (viewpoint){0};
    if (fields ? !nodes_find_parent(client, &fields->parent, &place, error) ||
                     !edit_camera(&view->lens, &local, fields, true, error)
               : !find_stored(client, wanted, &place, error))
        return false;
    if (!fields) view->lens = *graph_node(tree, place)->lens;

    affine holder = graph_world_transform(tree, graph_node(tree, place));
    affine offset = affine_from_pose(&local), placed = affine_combine(&holder, &offset);
    double sign = axis_sign(&view->lens);
    view->eye = placed.origin;
    return orient(view, vector_scale(placed.axes[2], -sign), vector_scale(placed.axes[1], sign)) ||
           wire_fail(error, WIRE_BAD_ARGUMENT,
                     "the camera rides on a node whose scale flattens it");
}

static double tan_half_fov(const camera *lens) {
    return tan(lens->fov_y_degrees * M_PI / 360);
}

viewpoint camera_framing(const box *bounds, double aspect) {
    const double margin = 1.05;
    viewpoint view = {.lens = {.fov_y_degrees = 35, .far = INFINITY}};
    orient(&view, (vector){-0.62, 0.85, -0.5}, Z_AXIS);
    vector center = box_is_empty(bounds) ? (vector){0, 0, 0} : box_center(bounds);

    double slope = tan_half_fov(&view.lens) / margin, distance = 0;
    for (int i = 0; !box_is_empty(bounds) && i < 8; i++) {
        vector corner = vector_subtract(box_corner(bounds, i), center);
        double reach =
            fmax(fabs(vector_dot(corner, view.right)) / aspect, fabs(vector_dot(corner, view.up)));
        distance = fmax(distance, reach / slope - vector_dot(corner, view.forward));
    }
    if (!(distance > 0)) distance = 1;
    view.eye = vector_subtract(center, vector_scale(view.forward, distance));
    view.lens.near = distance / 1000;
    return view;
}

affine camera_frame(const viewpoint *of) {
    vector x = of->right, y = of->up, z = vector_scale(of->forward, -1);
    return (affine){{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}},
                    {-vector_dot(x, of->eye), -vector_dot(y, of->eye), -vector_dot(z, of->eye)}};
}

void camera_project(const viewpoint *from, gpu_view *view) {
    double near = from->lens.near, far = from->lens.far, zoom = 1 / tan_half_fov(&from->lens);
    double depth_slope = near / (far - near); /* 0 when there is no far plane */
    memset(view->projection, 0, sizeof view->projection);
    view->projection[0] = (float)(zoom * view->height / view->width);
    view->projection[5] = (float)zoom;
    view->projection[10] = (float)depth_slope;
    view->projection[11] = -1;
    view->projection[14] = (float)(near * (1 + depth_slope));
}
