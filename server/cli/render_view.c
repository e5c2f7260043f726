#include "server/cli/render_view.h"

#include "base/array.h"
#include "server/cli/option_values.h"

#include <math.h>
#include <string.h>

static const double DEGREE = M_PI / 180, FOV_Y_DEGREES = 35, MARGIN = 1.05;

/* About where the server frames a scene from. */
static const render_view USUAL = {.azimuth = 36, .elevation = 25};

bool render_view_parse(const char *text, render_view *view) {
    static const char *const SIDES[][2] = {{"front", "0,0"},  {"back", "180,0"},
                                           {"left", "-90,0"}, {"right", "90,0"},
                                           {"top", "0,90"},   {"bottom", "0,-90"}};
    for (size_t i = 0; i < COUNT_OF(SIDES); i++)
        if (!strcmp(text, SIDES[i][0])) text = SIDES[i][1];
    view->given = true;
    return cli_parse_reals(text, 2, (double *[]){&view->azimuth, &view->elevation}) &&
           fabs(view->elevation) <= 90;
}

static double dot(rw_vec3 a, rw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static rw_vec3 along(rw_vec3 from, rw_vec3 axis, double length) {
    return (rw_vec3){from.x + axis.x * length, from.y + axis.y * length, from.z + axis.z * length};
}

/* The camera's axes in the world. */
typedef struct {
    rw_vec3 right, up, back;
} basis;

static basis basis_of(const render_view *view) {
    double sin_a = sin(view->azimuth * DEGREE), cos_a = cos(view->azimuth * DEGREE);
    double sin_e = sin(view->elevation * DEGREE), cos_e = cos(view->elevation * DEGREE);
    return (basis){.right = {cos_a, sin_a, 0},
                   .up = {-sin_a * sin_e, cos_a * sin_e, cos_e},
                   .back = {sin_a * cos_e, -cos_a * cos_e, sin_e}};
}

static rw_vec3 to_camera(const basis *axes, rw_vec3 vector) {
    return (rw_vec3){dot(vector, axes->right), dot(vector, axes->up), dot(vector, axes->back)};
}

static rw_vec3 to_world(const basis *axes, rw_vec3 vector) {
    return along(along(along((rw_vec3){0}, axes->right, vector.x), axes->up, vector.y), axes->back,
                 vector.z);
}

static rw_vec3 centre_of(const rw_bounds *bounds) {
    return along(bounds->min, along(bounds->max, bounds->min, -1), 0.5);
}

rw_camera_desc render_view_placed(const render_view *view, const rw_bounds *bounds) {
    return (rw_camera_desc){.position = view->position,
                            .target = view->has_target ? view->target : centre_of(bounds),
                            .fov_y_degrees = view->fov_y_degrees};
}

static render_view side_of(rw_camera_desc camera) {
    rw_vec3 back = along(camera.position, camera.target, -1);
    return (render_view){.given = true,
                         .azimuth = atan2(back.x, -back.y) / DEGREE,
                         .elevation = atan2(back.z, hypot(back.x, back.y)) / DEGREE};
}

/* The key light stands high on the camera's left, the fill low on its right, and a third behind the
 * model sets it off from the background. They are given for the usual view, and turn with it. */
void render_view_add_lights(const render_view *view, const rw_bounds *bounds, rw_client *client) {
    static const rw_light_desc LIGHTS[] = {
        {.direction = {0.15, 0.8, -0.9}, .intensity = 0.85, .shadow_softness = 4},
        {.direction = {-1, 0.05, -0.2}, .intensity = 0.3, .no_shadows = true},
        {.direction = {0.2, -1, -0.5}, .intensity = 0.2, .no_shadows = true},
        {.kind = RW_AMBIENT_LIGHT, .intensity = 0.22},
    };
    render_view side = view->has_position ? side_of(render_view_placed(view, bounds)) : *view;
    basis usual = basis_of(&USUAL), axes = basis_of(&side);
    for (size_t i = 0; i < COUNT_OF(LIGHTS); i++) {
        rw_light_desc light = LIGHTS[i];
        if (side.given) light.direction = to_world(&axes, to_camera(&usual, light.direction));
        rw_light_create(client, &light);
    }
}

rw_camera_desc render_view_camera(const render_view *view, const rw_bounds *bounds, double aspect) {
    basis axes = basis_of(view->given ? view : &USUAL);
    double fov = view->fov_y_degrees > 0 ? view->fov_y_degrees : FOV_Y_DEGREES;
    rw_vec3 size = along(bounds->max, bounds->min, -1), centre = centre_of(bounds);
    double slope = tan(fov * DEGREE / 2), distance = 0;
    for (int i = 0; i < 8; i++) {
        rw_vec3 corner =
            to_camera(&axes, (rw_vec3){size.x * (i & 1 ? 0.5 : -0.5), size.y * (i & 2 ? 0.5 : -0.5),
                                       size.z * (i & 4 ? 0.5 : -0.5)});
        distance = fmax(distance,
                        fmax(fabs(corner.x) / aspect, fabs(corner.y)) / slope * MARGIN + corner.z);
    }
    if (!(distance > 0)) distance = 1;
    return (rw_camera_desc){.position = along(centre, axes.back, distance),
                            .target = centre,
                            .up = axes.up,
                            .fov_y_degrees = fov,
                            .near_clip = distance / 1000};
}
