/* What the parts of a comparison share. Each `same_` function returns false once it has written the
 * field and both values into the difference. */
#pragma once

#include "base/id_map.h"
#include "server/scene/batch.h"
#include "server/scene/compare.h"

enum { RECENT_PAIRS = 4096 };

typedef struct {
    double tolerance;
    scene_difference *found;
    uint64_t run;
    struct {
        const void *a, *b;
        uint64_t run;
    } recent[RECENT_PAIRS]; /* resources that this run has met */
    id_map close_contents;  /* pairs of digests whose unequal bytes are within the tolerance */
} comparison;

static inline bool is_close(const comparison *by, double a, double b) {
    return fabs(a - b) <= by->tolerance || a == b || (isnan(a) && isnan(b));
}

static inline bool are_close(const comparison *by, const double *a, const double *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!is_close(by, a[i], b[i])) return false;
    return true;
}

/* These two always return false. The second puts a step before the field's name. */
bool differ(comparison *by, const char *field, const char *a, const char *b);
PRINTF_LIKE(2, 3) bool differ_within(comparison *by, const char *format, ...);

bool same_text(comparison *by, const char *field, const char *a, const char *b);
bool same_flag(comparison *by, const char *field, bool a, bool b);
bool same_count(comparison *by, const char *field, uint64_t a, uint64_t b);
/* Whether both have the thing or both lack it. */
bool same_presence(comparison *by, const char *field, bool a, bool b);

enum { MOST_REALS = 12 };

bool same_real(comparison *by, const char *field, double a, double b);
bool same_reals(comparison *by, const char *field, const double *a, const double *b, size_t count);
bool same_floats(comparison *by, const char *field, const float *a, const float *b, size_t count);
/* For vectors and quaternions of any length but zero. A quaternion equals its negative. */
bool same_direction(comparison *by, const char *field, vector a, vector b);
bool same_rotation(comparison *by, const char *field, const double *a, const double *b);
bool same_affine(comparison *by, const char *field, const affine *a, const affine *b);
bool same_pose(comparison *by, const pose *a, const pose *b);

/* These compare one member of `a` and `b`. */
#define SAME_REAL(member) same_real(by, #member, a->member, b->member)
#define SAME_FLOATS(member) same_floats(by, #member, a->member, b->member, COUNT_OF(a->member))
#define SAME_FLAG(member) same_flag(by, #member, a->member, b->member)
#define SAME_COUNT(member) same_count(by, #member, a->member, b->member)
#define SAME_CHOICE(member, names) same_text(by, #member, names[a->member], names[b->member])

/* The meshes, skins, instances and levels of detail of two nodes. Either may be NULL. */
bool same_look(comparison *by, const batch *a, const batch *b);
