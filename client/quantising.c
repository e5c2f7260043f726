#include "client/quantising.h"

#include "protocol/columns.h"

#include <float.h>

/* The box takes as many bytes as this many rows save. */
enum { FEWEST_ROWS_IN_A_BOX = 16 };

enum { POSITION_BYTES = 3 * sizeof(uint16_t), ROTATION_BYTES = sizeof(uint32_t) };

_Static_assert((int)RW_QUANTISED_MICRORADIANS == (int)WIRE_ROTATION_MICRORADIANS, "one error");

rw_status rw_set_pose_tolerance(rw_client *client, double metres, double radians) {
    if (!(metres >= 0 && radians >= 0))
        return rwi_refuse(client, RW_ERR_BAD_ARGUMENT, WIRE_NODE_POSES, 0,
                          "the tolerance is %g m and %g radians; neither may be negative or NaN",
                          metres, radians);
    rw_status status = rwi_poses_flush(client); /* poses so far were given under the old one */
    client->tolerance.metres = metres;
    client->tolerance.radians = radians;
    return status;
}

static inline double number_at(const void *column, bool wide, size_t index) {
    return wide ? ((const unaligned_f64 *)column)[index] : ((const unaligned_f32 *)column)[index];
}

/* False if a position is beyond what a grid can name. */
static bool find_box(wire_rows rows, bool wide, double *min, double *max) {
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    bool sound = true;
    for (size_t row = 0; row < rows.count; row++)
        for (int axis = 0; axis < 3; axis++) {
            double value = number_at(rows.data, wide, 3 * row + axis);
            sound &= fabs(value) <= WIRE_HUGE;
            low[axis] = MIN(value, low[axis]), high[axis] = MAX(value, high[axis]);
        }
    memcpy(min, low, sizeof low);
    memcpy(max, high, sizeof high);
    return sound;
}

/* The server rounds what it decodes by a share `epsilon` of its size. That at most doubles the
 * error, since the true position is among the numbers that it can round to. */
static double worst_error(const wire_grid *grid, double epsilon) {
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        double half = grid->step[axis] / 2;
        double size = fabs(grid->min[axis]) + grid->step[axis] * WIRE_POSITION_STEPS;
        double error = half + MIN(half, size * epsilon);
        squares += error * error;
    }
    return sqrt(squares);
}

static void quantise_positions(wire_pose_fields fields, wire_column_slot *given, double epsilon,
                               double tolerance, uint16_t *out) {
    wire_rows rows = given->value;
    bool wide = given != fields.position;
    if (!find_box(rows, wide, fields.position_min->value, fields.position_max->value)) return;
    wire_grid grid = wire_grid_of(fields);
    if (worst_error(&grid, epsilon) > tolerance) return;

    for (size_t row = 0; row < rows.count; row++)
        for (int axis = 0; axis < 3; axis++)
            out[3 * row + axis] =
                wire_grid_step(&grid, number_at(rows.data, wide, 3 * row + axis), axis);
    *fields.position_u16 = (wire_column_slot)WIRE_GIVEN({out, rows.count});
    fields.position_min->given = fields.position_max->given = true;
    given->given = false;
}

static void quantise_rotations(wire_pose_fields fields, uint32_t *out) {
    wire_rows rows = fields.rotation_xyzw->value;
    if (!wire_quaternions_sound(rows.data, rows.count)) return;
    for (size_t row = 0; row < rows.count; row++)
        out[row] = wire_pack_rotation((const unaligned_f32 *)rows.data + 4 * row);
    *fields.rotation_u32 = (wire_column_slot)WIRE_GIVEN({out, rows.count});
    fields.rotation_xyzw->given = false;
}

/* A column too long for any message is refused without being read. */
static size_t rows_of(const rw_client *client, const wire_column_slot *column) {
    bool fits = column->value.count <= client->server.limits.message_bytes / ROTATION_BYTES;
    return wire_has(*column) && fits ? column->value.count : 0;
}

void *rwi_quantise(const rw_client *client, wire_pose_fields fields,
                   wire_column_slot *position_f64) {
    bool wide = position_f64 && wire_has(*position_f64);
    if (wide && wire_has(*fields.position)) return NULL;
    wire_column_slot *position = wide ? position_f64 : fields.position;
    size_t positions = rows_of(client, position), rotations = rows_of(client, fields.rotation_xyzw);
    if (client->tolerance.metres == 0 || positions < FEWEST_ROWS_IN_A_BOX) positions = 0;
    if (client->tolerance.radians < WIRE_ROTATION_MICRORADIANS / 1e6) rotations = 0;
    if (!positions && !rotations) return NULL;

    /* Without the memory the poses travel as they are, which is within any tolerance. */
    uint32_t *columns = malloc(rotations * ROTATION_BYTES + positions * POSITION_BYTES);
    if (columns && rotations) quantise_rotations(fields, columns);
    if (columns && positions)
        quantise_positions(fields, position, position_f64 ? 4 * DBL_EPSILON : FLT_EPSILON,
                           client->tolerance.metres, (uint16_t *)(columns + rotations));
    return columns;
}
