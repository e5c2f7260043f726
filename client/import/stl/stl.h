/* How an STL file is told from others, and its two forms from each other. */
#pragma once

#include "protocol/field.h"

/* Whether a file that starts with `head` is exactly as long as a binary STL says it is. */
bool stl_has_binary_size(wire_span head, uint64_t file_size);

/* Whether it starts with `solid`, and the next line with `facet` or `endsolid`. */
bool stl_starts_as_text(wire_span head);
