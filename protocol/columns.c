#include "protocol/columns.h"

#include "base/unaligned.h"

#include <math.h>

/* These loops have no early exit, so that the compiler vectorises them. Comparisons are written to
 * be false for NaN. */

static bool floats_sound(const unaligned_f32 *values, size_t count) {
    int unsound = 0;
    for (size_t i = 0; i < count; i++) unsound |= !(fabsf(values[i]) <= (float)WIRE_HUGE);
    return !unsound;
}

static bool doubles_sound(const unaligned_f64 *values, size_t count) {
    int unsound = 0;
    for (size_t i = 0; i < count; i++) unsound |= !(fabs(values[i]) <= WIRE_HUGE);
    return !unsound;
}

static bool quaternions_sound(const unaligned_f32 *values, size_t count) {
    int unsound = 0;
    for (size_t i = 0; i < count; i++) {
        const unaligned_f32 *q = values + 4 * i;
        float norm = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
        unsound |= !(norm >= (float)(1 / WIRE_HUGE)) | !(norm <= (float)WIRE_HUGE);
    }
    return !unsound;
}

static bool rows_sound(const wire_field *field, const void *rows, size_t count) {
    if (field->quaternions) return quaternions_sound(rows, count);
    if (field->scalar == WIRE_SCALAR_F32) return floats_sound(rows, count * field->width);
    if (field->scalar == WIRE_SCALAR_F64) return doubles_sound(rows, count * field->width);
    return true;
}

bool wire_check_column(const wire_field *field, wire_rows rows, wire_error *error) {
    if (field->any_number || rows_sound(field, rows.data, rows.count)) return true;

    size_t index = 0;
    const char *row = rows.data;
    for (; rows_sound(field, row, 1); index++) row += wire_row_size(field);
    for (size_t i = 0; i < field->width; i++) {
        double value = field->scalar == WIRE_SCALAR_F64 ? ((const unaligned_f64 *)row)[i]
                                                        : ((const unaligned_f32 *)row)[i];
        if (!(fabs(value) <= WIRE_HUGE))
            return wire_fail(error, WIRE_BAD_ARGUMENT,
                             "%s row %zu holds %g; numbers must be finite and within %g",
                             field->key, index, value, WIRE_HUGE);
    }
    const unaligned_f32 *q = (const unaligned_f32 *)row;
    return wire_fail(error, WIRE_BAD_ARGUMENT,
                     "%s row %zu is (%g, %g, %g, %g); a quaternion must not be zero or huge",
                     field->key, index, q[0], q[1], q[2], q[3]);
}
