/* Checks on the numbers in a column, at the speed of memory. */
#pragma once

#include "protocol/error.h"

/* Fails with `bad_argument`, naming the first bad row, unless every real is finite and at most
 * WIRE_HUGE_NARROWED and every quaternion can be normalised. */
bool wire_check_column(const wire_field *field, wire_rows rows, wire_error *error);

/* Whether each row of four floats can be normalised. It uses no other thread. */
bool wire_quaternions_sound(const void *rows, size_t count);
