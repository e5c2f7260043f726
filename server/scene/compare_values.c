#include "server/scene/compare_values.h"

#include "protocol/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

bool differ(comparison *by, const char *field, const char *a, const char *b) {
    scene_difference *found = by->found;
    wire_text_copy(found->field, sizeof found->field, wire_text(field));
    wire_text_copy(found->values[0], sizeof found->values[0], wire_text(a));
    wire_text_copy(found->values[1], sizeof found->values[1], wire_text(b));
    return false;
}

bool differ_within(comparison *by, const char *format, ...) {
    char step[64], whole[sizeof step + sizeof by->found->field];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(step, sizeof step, format, arguments);
    va_end(arguments);
    snprintf(whole, sizeof whole, "%s.%s", step, by->found->field);
    wire_text_copy(by->found->field, sizeof by->found->field, wire_text(whole));
    return false;
}

bool same_text(comparison *by, const char *field, const char *a, const char *b) {
    return !strcmp(a, b) || differ(by, field, a, b);
}

bool same_flag(comparison *by, const char *field, bool a, bool b) {
    return a == b || differ(by, field, a ? "true" : "false", b ? "true" : "false");
}

bool same_presence(comparison *by, const char *field, bool a, bool b) {
    return a == b || differ(by, field, a ? "present" : "absent", b ? "present" : "absent");
}

bool same_count(comparison *by, const char *field, uint64_t a, uint64_t b) {
    if (a == b) return true;
    char texts[2][24];
    snprintf(texts[0], sizeof texts[0], "%" PRIu64, a);
    snprintf(texts[1], sizeof texts[1], "%" PRIu64, b);
    return differ(by, field, texts[0], texts[1]);
}

static void write_reals(char *text, size_t size, const double *reals, size_t count, int digits) {
    size_t at = 0;
    for (size_t i = 0; i < count && at < size; i++) {
        const char *before = i           ? ", "
                             : count > 1 ? "("
                                         : "",
                   *after = i && i + 1 == count ? ")" : "";
        at +=
            (size_t)snprintf(text + at, size - at, "%s%.*g%s", before, digits, reals[i] + 0, after);
    }
}

/* With as many digits as it takes to tell apart the numbers that differ. */
bool same_reals(comparison *by, const char *field, const double *a, const double *b, size_t count) {
    if (are_close(by, a, b, count)) return true;
    int digits = 7;
    for (size_t i = 0; i < count; i++)
        while (digits < 17 && !is_close(by, a[i], b[i]) &&
               fabs(a[i] - b[i]) < fabs(a[i]) * pow(10, 1 - digits))
            digits++;
    char texts[2][sizeof by->found->values[0]];
    write_reals(texts[0], sizeof texts[0], a, count, digits);
    write_reals(texts[1], sizeof texts[1], b, count, digits);
    return differ(by, field, texts[0], texts[1]);
}

bool same_real(comparison *by, const char *field, double a, double b) {
    return same_reals(by, field, &a, &b, 1);
}

bool same_floats(comparison *by, const char *field, const float *a, const float *b, size_t count) {
    double wide[2][MOST_REALS];
    for (size_t i = 0; i < count; i++) wide[0][i] = a[i], wide[1][i] = b[i];
    return same_reals(by, field, wide[0], wide[1], count);
}

static bool same_vector(comparison *by, const char *field, vector a, vector b) {
    return same_reals(by, field, (double[]){a.x, a.y, a.z}, (double[]){b.x, b.y, b.z}, 3);
}

bool same_direction(comparison *by, const char *field, vector a, vector b) {
    return same_vector(by, field, vector_unit(a), vector_unit(b));
}

bool same_rotation(comparison *by, const char *field, const double *a, const double *b) {
    pose unit[2];
    pose_set_rotation(&unit[0], a[0], a[1], a[2], a[3]);
    pose_set_rotation(&unit[1], -b[0], -b[1], -b[2], -b[3]);
    if (are_close(by, unit[0].rotation, unit[1].rotation, 4)) return true;
    pose_set_rotation(&unit[1], b[0], b[1], b[2], b[3]);
    return same_reals(by, field, unit[0].rotation, unit[1].rotation, 4);
}

bool same_affine(comparison *by, const char *field, const affine *a, const affine *b) {
    double numbers[2][sizeof(affine) / sizeof(double)];
    memcpy(numbers[0], a, sizeof *a);
    memcpy(numbers[1], b, sizeof *b);
    return same_reals(by, field, numbers[0], numbers[1], COUNT_OF(numbers[0]));
}

/* A mirroring transform has several sets of parts. A small scale must not hide a turn. */
static bool have_same_axes(const comparison *by, const pose *a, const pose *b) {
    affine first = affine_from_pose(a), second = affine_from_pose(b);
    for (int i = 0; i < 3; i++)
        if (vector_length(vector_subtract(first.axes[i], second.axes[i])) >
            by->tolerance * MIN(vector_length(first.axes[i]), 1))
            return false;
    return true;
}

bool same_pose(comparison *by, const pose *a, const pose *b) {
    return same_vector(by, "position", a->position, b->position) &&
           (((are_close(by, a->rotation, b->rotation, 4) ||
              same_rotation(by, "rotation_xyzw", a->rotation, b->rotation)) &&
             same_vector(by, "scale", a->scale, b->scale) &&
             same_reals(by, "shear", a->shear, b->shear, 3)) ||
            have_same_axes(by, a, b));
}
