/* A robot from a URDF, moved by another process. Each line of standard input holds a time, and then
 * values for the robot's joints in the order that `renderwire info` lists them.
 * Usage: python3 arm_controller.py | example-arm [OUT.png [URDF]] */
#include "models.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NUMBERS = 256 };

/* Returns how many there were, or -1 if the line holds anything else. */
static int read_numbers(char *line, double numbers[MOST_NUMBERS]) {
    int count = 0;
    for (char *end; count < MOST_NUMBERS; line = end, count++) {
        numbers[count] = strtod(line, &end);
        if (end == line || !isfinite(numbers[count])) break;
    }
    return line[strspn(line, " \t\r\n")] ? -1 : count;
}

/* Shows each line as a frame, until the controller ends. */
static bool follow_input(rw_client *client, rw_node robot, size_t joint_count) {
    char line[32 * MOST_NUMBERS];
    double numbers[MOST_NUMBERS];
    for (int line_number = 1; fgets(line, sizeof line, stdin); line_number++) {
        int count = read_numbers(line, numbers);
        if (count < 0 || (size_t)count > 1 + joint_count) {
            fprintf(stderr, "line %d must hold a time and at most %zu joint values\n", line_number,
                    joint_count);
            return false;
        }
        if (count > 1)
            rw_joints_update(client, &(rw_joints_desc){count - 1, numbers + 1, .node = robot});
        if (count > 0) rw_set_time(client, numbers[0]);
        if (rw_commit(client) != RW_OK) break;
    }
    return true;
}

static void add_room(rw_client *client, double size, double floor) {
    rw_mesh_desc slab = {.shape = RW_SHAPE_PLANE, .size = {20 * size, 20 * size, 1}};
    rw_mesh_desc grid = {.shape = RW_SHAPE_GRID, .size = slab.size, .segments = 120};
    rw_node_create(client, &(rw_node_desc){"floor", .position = {0, 0, floor - 0.001 * size},
                                           .mesh = rw_mesh_create(client, &slab),
                                           .color = rw_rgb(0.5f, 0.54f, 0.6f)});
    rw_node_create(client, &(rw_node_desc){"grid", .position = {0, 0, floor},
                                           .mesh = rw_mesh_create(client, &grid),
                                           .color = rw_rgb(0.6f, 0.63f, 0.68f)});
    rw_light_create(client, &(rw_light_desc){.direction = {0.7, 0.6, -1},
                                             .intensity = 0.85,
                                             .shadow_distance = 4 * size,
                                             .shadow_softness = 4});
    rw_light_create(
        client,
        &(rw_light_desc){.direction = {-1, 0.6, -0.2}, .intensity = 0.25, .no_shadows = true});
    rw_light_create(client, &(rw_light_desc){RW_AMBIENT_LIGHT, .intensity = 0.2});
}

/* Frames the robot as it stands now. */
static rw_camera_desc view_of(rw_client *client, rw_node robot) {
    rw_bounds box;
    rw_node_bounds(client, rw_ref_id(robot.id), &box);
    rw_vec3 middle = {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2,
                      (box.min.z + box.max.z) / 2};
    double size =
        fmax(box.max.z - box.min.z, 0.8 * hypot(box.max.x - box.min.x, box.max.y - box.min.y));
    return (rw_camera_desc){
        .position = {middle.x + 0.7 * size, middle.y - 2.1 * size, middle.z + 0.8 * size},
        .target = middle,
        .fov_y_degrees = 32};
}

int main(int argc, char **argv) {
    if (isatty(STDIN_FILENO)) {
        fputs("Pipe a controller in: python3 examples/arm_controller.py | example-arm arm.png\n",
              stderr);
        return 1;
    }
    rw_error error;
    rw_client *client = rw_connect(&(rw_client_desc){.name = "example"}, &error);
    if (!client) return fail(&error);

    uploaded_model model = upload_model(client, argc > 2 ? argv[2] : ARM_URDF);
    if (!model.prefab.id) return fail_quietly(client);
    double size = fmax(model.max.z - model.min.z, model.max.x - model.min.x);
    add_room(client, size, model.min.z);
    rw_node robot = rw_node_create(client, &(rw_node_desc){"robot", .prefab = model.prefab});
    rw_commit(client);
    if (!follow_input(client, robot, model.joint_count)) return fail_quietly(client);

    rw_camera_desc view = view_of(client, robot);
    rw_render_desc shot = {.inline_camera = &view,
                           .width = 1120,
                           .height = 630,
                           .samples = 4,
                           .background = rw_rgb(0.45f, 0.49f, 0.54f)};
    return finish(client, &shot, argc > 1 ? argv[1] : NULL);
}
