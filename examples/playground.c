/* An arena of balls to play with from the viewer. A slider sets the gravity, a toggle runs the
 * paddle and a button pours the balls in afresh. Click a ball to toss it, or anything else for a
 * blast. Space makes them all jump. It runs until its server ends, unless it is asked for a
 * picture. Usage: example-playground [OUT.png] */
#include "finish.h"

#include <math.h>
#include <string.h>

enum { BALLS = 240, POSTS = 48, SUBSTEPS = 4, FRAMES_BEFORE_PICTURE = 200 };
static const float FRAME_TIME = 1.0f / 60, TAU = 6.2831853f, BOUNCE = 0.55f;
static const float ARENA = 3, RADIUS = 0.13f, PADDLE_REACH = 2.6f, PADDLE_RADIUS = 0.16f;
static const float PADDLE_TURN = 0.9f; /* radians a second */

static float position[BALLS][3], velocity[BALLS][3], paddle_angle;
static double gravity = 9.8;
static bool stirring = true;

typedef struct {
    rw_instances set;
    rw_node balls, paddle;
    rw_camera camera;
} scene;

/* ---- The simulation ---- */

/* A cone of balls, spaced as a sunflower's seeds are. */
static void pour(void) {
    for (int i = 0; i < BALLS; i++) {
        float angle = 2.4f * i, out = 2.4f * sqrtf((i + 0.5f) / BALLS);
        memcpy(position[i], (float[]){out * cosf(angle), out * sinf(angle), 2.6f - 0.7f * out},
               sizeof position[i]);
        memcpy(velocity[i], (float[]){-sinf(angle), cosf(angle), 0}, sizeof velocity[i]);
    }
}

/* Pushes a ball out of something that moves with the velocity `other`, and returns the kick. */
static float rebound(int ball, const float *normal, float overlap, const float *other,
                     float share) {
    float closing = 0;
    for (int k = 0; k < 3; k++) closing += (other[k] - velocity[ball][k]) * normal[k];
    float kick = share * (1 + BOUNCE) * fmaxf(closing, 0);
    for (int k = 0; k < 3; k++) {
        position[ball][k] += share * overlap * normal[k];
        velocity[ball][k] += kick * normal[k];
    }
    return kick;
}

/* How far a ball is from a point, and the direction from there. */
static float bearing(int ball, const float *from, float *direction) {
    for (int k = 0; k < 3; k++) direction[k] = position[ball][k] - from[k];
    float apart = sqrtf(direction[0] * direction[0] + direction[1] * direction[1] +
                        direction[2] * direction[2] + 1e-12f);
    for (int k = 0; k < 3; k++) direction[k] /= apart;
    return apart;
}

static void meet_the_arena(int ball) {
    static const float STILL[3], UP[3] = {0, 0, 1};
    const float *at = position[ball];
    if (at[2] < RADIUS) {
        rebound(ball, UP, RADIUS - at[2], STILL, 1);
        velocity[ball][0] *= 0.997f, velocity[ball][1] *= 0.997f;
    }
    float out = hypotf(at[0], at[1]);
    if (out > ARENA - RADIUS)
        rebound(ball, (float[]){-at[0] / out, -at[1] / out, 0}, out + RADIUS - ARENA, STILL, 1);

    float c = cosf(paddle_angle), s = sinf(paddle_angle), normal[3];
    float along = fminf(fmaxf(at[0] * c + at[1] * s, -PADDLE_REACH), PADDLE_REACH);
    float speed = stirring ? along * PADDLE_TURN : 0;
    float apart = bearing(ball, (float[]){along * c, along * s, 0.06f}, normal);
    if (apart < RADIUS + PADDLE_RADIUS)
        rebound(ball, normal, RADIUS + PADDLE_RADIUS - apart, (float[]){-speed * s, speed * c, 0},
                1);
}

static void meet(int ball, int other) {
    if (fabsf(position[ball][0] - position[other][0]) > 2 * RADIUS) return;
    float normal[3], overlap = 2 * RADIUS - bearing(ball, position[other], normal);
    if (overlap <= 0) return;
    float kick = rebound(ball, normal, overlap, velocity[other], 0.5f);
    for (int k = 0; k < 3; k++) {
        position[other][k] -= overlap / 2 * normal[k];
        velocity[other][k] -= kick * normal[k];
    }
}

static void step(float seconds) {
    if (stirring) paddle_angle = fmodf(paddle_angle + PADDLE_TURN * seconds, TAU);
    for (int ball = 0; ball < BALLS; ball++) {
        velocity[ball][2] -= (float)gravity * seconds;
        for (int k = 0; k < 3; k++) position[ball][k] += velocity[ball][k] * seconds;
        for (int other = 0; other < ball; other++) meet(ball, other);
        meet_the_arena(ball);
    }
}

/* ---- What the person does ---- */

static void declare_controls(rw_client *client) {
    rw_control_declare(
        client,
        &(rw_control_desc){.name = "gravity", .min = 1, .max = 20, .step = 0.1, .value = gravity});
    rw_control_declare(
        client, &(rw_control_desc){.name = "stir", .kind = RW_CONTROL_TOGGLE, .value = stirring});
    rw_control_declare(client, &(rw_control_desc){.name = "pour", .kind = RW_CONTROL_BUTTON});
    rw_subscribe(client, RW_EVENT_CLICK | RW_EVENT_KEY);
}

static void blast(rw_vec3 point) {
    for (int ball = 0; ball < BALLS; ball++) {
        float away[3], apart = bearing(ball, (float[]){point.x, point.y, point.z - 0.8}, away);
        for (int k = 0; k < 3; k++) velocity[ball][k] += away[k] * 8 / (1 + apart * apart);
    }
}

static void react(const scene *shown, const rw_event *event) {
    if (event->kind == RW_EVENT_CONTROL) {
        if (!strcmp(event->name, "gravity")) gravity = event->value;
        if (!strcmp(event->name, "stir")) stirring = event->value != 0;
        if (!strcmp(event->name, "pour")) pour();
    } else if (event->kind == RW_EVENT_KEY && !strcmp(event->name, " ") && event->value != 0) {
        for (int ball = 0; ball < BALLS; ball++) velocity[ball][2] += 3 + 0.3f * (ball % 7);
    } else if (event->kind == RW_EVENT_CLICK && event->hit) {
        if (event->own && event->id == shown->balls.id && event->instance < BALLS)
            velocity[event->instance][2] = 6;
        else
            blast(event->position);
    }
}

/* ---- The scene ---- */

static rw_mesh shape(rw_client *client, rw_shape kind, rw_vec3 size, uint32_t segments) {
    return rw_mesh_create(client,
                          &(rw_mesh_desc){.shape = kind, .size = size, .segments = segments});
}

static void build_arena(rw_client *client) {
    float posts[POSTS][3];
    for (int i = 0; i < POSTS; i++) {
        float angle = TAU * i / POSTS, out = ARENA + 0.05f;
        memcpy(posts[i], (float[]){out * cosf(angle), out * sinf(angle), 0.25f}, sizeof posts[i]);
    }
    rw_node arena = rw_node_create(client, &(rw_node_desc){.name = "arena"});
    rw_node_create(client, &(rw_node_desc){.name = "floor",
                                           .parent = arena,
                                           .position = {0, 0, -0.095},
                                           .mesh = shape(client, RW_SHAPE_CYLINDER,
                                                         (rw_vec3){6.5, 6.5, 0.2}, 96),
                                           .color = rw_rgb(0.8f, 0.82f, 0.86f)});
    rw_instances_desc ring = {.count = POSTS, .position = posts[0]};
    rw_node_create(client, &(rw_node_desc){.name = "fence",
                                           .parent = arena,
                                           .mesh = shape(client, RW_SHAPE_CAPSULE,
                                                         (rw_vec3){0.1, 0.1, 0.6}, 12),
                                           .instances = rw_instances_create(client, &ring),
                                           .color = rw_rgb(0.42f, 0.47f, 0.58f)});
    rw_light_create(client, &(rw_light_desc){.name = "sun",
                                             .direction = {0.5, 0.4, -1},
                                             .intensity = 0.8,
                                             .shadow_resolution = 1024});
    rw_light_create(client,
                    &(rw_light_desc){.name = "sky", .kind = RW_AMBIENT_LIGHT, .intensity = 0.3});
}

static scene build(rw_client *client) {
    static const uint8_t PAINTS[][4] = {{240, 84, 84, 255},
                                        {255, 178, 56, 255},
                                        {72, 199, 142, 255},
                                        {66, 148, 255, 255},
                                        {168, 112, 240, 255}};
    uint8_t color[BALLS][4];
    for (int i = 0; i < BALLS; i++) memcpy(color[i], PAINTS[i * 5 / BALLS], 4);
    rw_skin glossy = rw_skin_create(client, &(rw_skin_desc){.specular = rw_rgb(0.6f, 0.6f, 0.6f)});

    build_arena(client);
    scene made = {
        rw_instances_create(client, &(rw_instances_desc){.count = BALLS, .color = color[0]}),
        .paddle = rw_node_create(client, &(rw_node_desc){.name = "paddle"})};
    rw_vec3 ball = {2 * RADIUS, 2 * RADIUS, 2 * RADIUS};
    made.balls =
        rw_node_create(client, &(rw_node_desc){.name = "balls",
                                               .mesh = shape(client, RW_SHAPE_SPHERE, ball, 16),
                                               .skin = glossy,
                                               .instances = made.set});
    rw_vec3 bar = {2 * PADDLE_RADIUS, 2 * PADDLE_RADIUS, 2 * (PADDLE_REACH + PADDLE_RADIUS)};
    rw_node_create(client, &(rw_node_desc){.name = "bar",
                                           .parent = made.paddle,
                                           .position = {0, 0, 0.06},
                                           .rotation = {0, 1, 0, 1},
                                           .mesh = shape(client, RW_SHAPE_CAPSULE, bar, 24),
                                           .skin = glossy,
                                           .color = rw_rgb(0.2f, 0.23f, 0.3f)});
    made.camera = rw_camera_create(client, &(rw_camera_desc){.name = "grandstand",
                                                             .position = {4.2, -5.8, 4.4},
                                                             .target = {0, 0, -0.3},
                                                             .fov_y_degrees = 36});
    rw_camera_create(client, &(rw_camera_desc){.name = "rider",
                                               .parent = made.paddle,
                                               .position = {2, -0.9, 0.9},
                                               .target = {1.2, 1.5, 0},
                                               .fov_y_degrees = 65});
    return made;
}

static rw_status show(rw_client *client, const scene *shown, double time) {
    rw_instances_update(client, shown->set,
                        &(rw_instances_desc){.count = BALLS, .position = position[0]});
    rw_node_pose(client, shown->paddle, (rw_vec3){0},
                 (rw_quat){0, 0, sinf(paddle_angle / 2), cosf(paddle_angle / 2)});
    rw_set_time(client, time);
    return rw_commit(client);
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : NULL;
    rw_error error;
    rw_client *client = rw_connect(&(rw_client_desc){.name = "example"}, &error);
    if (!client) return fail(&error);

    scene shown = build(client);
    declare_controls(client);
    pour();
    for (uint64_t frame = 1; !path || frame <= FRAMES_BEFORE_PICTURE; frame++) {
        /* Waiting for the first event is also what keeps it near real time. */
        rw_event event;
        for (double wait = path ? 0 : FRAME_TIME; rw_event_next(client, wait, &event); wait = 0)
            react(&shown, &event);
        for (int i = 0; i < SUBSTEPS; i++) step(FRAME_TIME / SUBSTEPS);
        if (show(client, &shown, (double)frame * FRAME_TIME) != RW_OK) break;
    }

    rw_render_desc shot = {.camera = shown.camera,
                           .width = 960,
                           .height = 540,
                           .samples = 4,
                           .background = rw_rgb(0.125f, 0.14f, 0.17f)};
    return finish(client, &shot, path);
}
