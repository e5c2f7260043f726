#include "protocol/columns.h"

#include "base/parallel.h"
#include "base/simd.h"
#include "base/unaligned.h"

#include <math.h>
#include <stdatomic.h>

enum { LEAST_BYTES_SHARED = 256 << 10, SMALLEST_SHARED_COLUMN = 2 << 20 };

/* These loops have no early exit, so that the compiler vectorises them. Comparisons are written to
 * be false for NaN. */

HOT_LOOP static bool floats_sound(const unaligned_f32 *values, size_t count) {
    int unsound = 0;
    for (size_t i = 0; i < count; i++) unsound |= !(fabsf(values[i]) <= (float)WIRE_HUGE);
    return !unsound;
}

HOT_LOOP static bool doubles_sound(const unaligned_f64 *values, size_t count) {
    int unsound = 0;
    for (size_t i = 0; i < count; i++) unsound |= !(fabs(values[i]) <= WIRE_HUGE_NARROWED);
    return !unsound;
}

HOT_LOOP bool wire_quaternions_sound(const void *rows, size_t count) {
    const unaligned_f32 *values = rows;
    int unsound = 0;
    for (size_t i = 0; i < count; i++) {
        const unaligned_f32 *q = values + 4 * i;
        float norm = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
        unsound |= !(norm >= (float)(1 / WIRE_HUGE)) | !(norm <= (float)WIRE_HUGE);
    }
    return !unsound;
}

static bool rows_sound(const wire_field *field, const void *rows, size_t count) {
    if (field->quaternions) return wire_quaternions_sound(rows, count);
    if (field->scalar == WIRE_SCALAR_F32) return floats_sound(rows, count * field->width);
    return doubles_sound(rows, count * field->width);
}

typedef struct {
    const wire_field *field;
    const char *rows;
    atomic_bool unsound;
} inspection;

static void inspect(void *context, size_t first, size_t end) {
    inspection *job = context;
    if (!rows_sound(job->field, job->rows + first * wire_row_size(job->field), end - first))
        job->unsound = true;
}

static bool column_sound(const wire_field *field, wire_rows rows) {
    if (field->any_number || (field->scalar != WIRE_SCALAR_F32 && field->scalar != WIRE_SCALAR_F64))
        return true;
    size_t row_size = wire_row_size(field);
    if (rows.count * row_size < SMALLEST_SHARED_COLUMN)
        return rows_sound(field, rows.data, rows.count);
    inspection job = {field, rows.data, false};
    parallel_for(rows.count, LEAST_BYTES_SHARED / row_size, inspect, &job);
    return !job.unsound;
}

bool wire_check_column(const wire_field *field, wire_rows rows, wire_error *error) {
    if (column_sound(field, rows)) return true;

    size_t index = 0;
    const char *row = rows.data;
    for (; rows_sound(field, row, 1); index++) row += wire_row_size(field);
    for (size_t i = 0; i < field->width; i++) {
        double value = field->scalar == WIRE_SCALAR_F64 ? ((const unaligned_f64 *)row)[i]
                                                        : ((const unaligned_f32 *)row)[i];
        if (!(fabs(value) <= WIRE_HUGE_NARROWED))
            return wire_fail(error, WIRE_BAD_ARGUMENT,
                             "%s row %zu holds %g; numbers must be finite and within %g",
                             field->key, index, value, WIRE_HUGE);
    }
    const unaligned_f32 *q = (const unaligned_f32 *)row;
    return wire_fail(error, WIRE_BAD_ARGUMENT,
                     "%s row %zu is (%g, %g, %g, %g); a quaternion must not be zero or huge",
                     field->key, index, q[0], q[1], q[2], q[3]);
}
