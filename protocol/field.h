/* The vocabulary of table.def: the types that a field can have, and how the table is held. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* No real on the wire is larger, so that any of them can be narrowed to a float. */
#define WIRE_HUGE 1e30
/* Narrowing rounds it up. That is accepted too, or a keyframe could not say what a scene keeps. */
#define WIRE_HUGE_NARROWED ((double)(float)WIRE_HUGE)

/* No key is less, so a number that names a node is plainly either an id or a key. */
#define WIRE_LEAST_KEY (UINT64_C(1) << 48)

/* Borrowed bytes. As text they are UTF-8 and have no terminator. */
typedef struct {
    const void *data;
    size_t size;
} wire_span;

typedef struct {
    const void *data;
    size_t count;
} wire_rows;

/* An object named by one of an id, a key, a path or its own fields. */
typedef struct {
    uint32_t id;
    uint64_t key;
    wire_span path;
    const void *fields;
} wire_target;

/* One field of a record. After decoding, `value` holds the table's default if the field was absent
 * or nil, so an update need only ask whether it was `given`. Encoding skips what is not given. */
typedef struct {
    bool given; /* the key is present */
    bool nil;   /* ...and its value is nil */
} wire_presence;

#define WIRE_SLOT(...)                                                                             \
    struct {                                                                                       \
        bool given, nil;                                                                           \
        _Alignas(8) __VA_ARGS__;                                                                   \
    }

/* Whether a field carries a value of its own. */
#define wire_has(slot) ((slot).given && !(slot).nil)

/* An initialiser for a field that is given: `.id = WIRE_GIVEN(7)`. */
#define WIRE_GIVEN(...)                                                                            \
    { .given = true, .value = __VA_ARGS__ }

/* X(name in the table, CONSTANT, value) */
#define WIRE_TYPES(X)                                                                              \
    X(flag, FLAG, bool value)                                                                      \
    X(id, ID, uint32_t value)                                                                      \
    X(u32, U32, uint32_t value)                                                                    \
    X(i32, I32, int32_t value)                                                                     \
    X(size, SIZE, uint64_t value)                                                                  \
    X(real, REAL, double value)                                                                    \
    X(vec2, VEC2, double value[2])                                                                 \
    X(vec3, VEC3, double value[3])                                                                 \
    X(vec4, VEC4, double value[4])                                                                 \
    X(quaternion, QUATERNION, double value[4]) /* normalised by decoding */                        \
    X(color, COLOR, double value[4])                                                               \
    X(coefficients, COEFFICIENTS, double value[8])                                                 \
    X(matrix, MATRIX, double value[16])                                                            \
    X(choice, CHOICE, uint32_t value)   /* a constant of the field's set */                        \
    X(choices, CHOICES, uint32_t value) /* a bit for each constant */                              \
    X(text, TEXT, wire_span value)                                                                 \
    X(bytes, BYTES, wire_span value)                                                               \
    X(column, COLUMN, wire_rows value) /* a record's columns are all equally long */               \
    X(record, RECORD, const void *value)                                                           \
    X(list, LIST, wire_rows value) /* of records */                                                \
    X(reference, REFERENCE, wire_target value)

#define X(name, constant, value) typedef WIRE_SLOT(value) wire_##name##_slot;
WIRE_TYPES(X)
#undef X

typedef enum {
#define X(name, constant, value) WIRE_TYPE_##constant,
    WIRE_TYPES(X)
#undef X
} wire_type;

typedef enum {
    WIRE_SCALAR_U8,
    WIRE_SCALAR_U32,
    WIRE_SCALAR_F32,
    WIRE_SCALAR_F64,
    WIRE_SCALAR_U64,
    WIRE_SCALAR_U16
} wire_scalar;

/* Commands that share a record tell its fields apart by use. */
typedef enum {
    WIRE_USE_CREATE = 1,
    WIRE_USE_UPDATE = 2,
    WIRE_USE_INLINE = 4,
    WIRE_USE_RESTORE = 8
} wire_use;

typedef struct wire_record wire_record;

/* A row of the table. The comments name the option that sets each member. */
typedef struct {
    const char *key, *summary;
    size_t key_length, offset;
    wire_type type;
    bool required;                      /* REQUIRED */
    unsigned only;                      /* ONLY(uses); 0 for all */
    double initial[4];                  /* DEFAULT(numbers) */
    const char *initial_text;           /* DEFAULT_TEXT(text) */
    double min, max;                    /* WITHIN(min, max), both included */
    bool positive;                      /* POSITIVE */
    bool spreads;                       /* SPREADS: one number stands for a whole vector */
    unsigned at_least;                  /* AT_LEAST(numbers): the default fills a short vector */
    unsigned at_most;                   /* AT_MOST(records in a list) */
    const char *const *choices;         /* FROM(set); ends with NULL */
    const wire_record *(*record)(void); /* OF(record) */
    wire_scalar scalar;                 /* EACH(scalar, width): a column's row */
    unsigned width;
    bool quaternions; /* QUATERNIONS: no row is zero */
    bool any_number;  /* ANY_NUMBER: NaN and infinity are allowed */
} wire_field;

struct wire_record {
    const char *name;
    const wire_field *fields;
    size_t field_count;
    size_t size; /* of its struct */
};

static inline bool wire_field_used(const wire_field *field, wire_use use) {
    return !field->only || field->only & use;
}

/* NULL if the record has none with that key. */
static inline const wire_field *wire_find_field(const wire_record *record, wire_span key) {
    for (size_t i = 0; i < record->field_count; i++) {
        const wire_field *field = &record->fields[i];
        if (field->key_length == key.size && !memcmp(field->key, key.data, key.size)) return field;
    }
    return NULL;
}

static inline bool wire_field_has_range(const wire_field *field) {
    return field->min < field->max;
}

/* The slot of `field` in a record's struct; cast it to the slot of the field's type. */
static inline wire_presence *wire_slot_of(const wire_field *field, const void *record) {
    return (wire_presence *)((const char *)record + field->offset);
}

/* How many doubles a value of this type holds; 0 if it holds none. */
static inline size_t wire_real_count(wire_type type) {
    switch (type) {
    case WIRE_TYPE_REAL: return 1;
    case WIRE_TYPE_VEC2: return 2;
    case WIRE_TYPE_VEC3: return 3;
    case WIRE_TYPE_VEC4:
    case WIRE_TYPE_QUATERNION:
    case WIRE_TYPE_COLOR: return 4;
    case WIRE_TYPE_COEFFICIENTS: return 8;
    case WIRE_TYPE_MATRIX: return 16;
    default: return 0;
    }
}

/* The doubles in a slot of such a type. */
static inline double *wire_reals_of(const wire_presence *slot) {
    return (double *)((const char *)slot + offsetof(wire_real_slot, value));
}

static inline const char *wire_scalar_name(wire_scalar scalar) {
    static const char *const NAMES[] = {"u8", "u32", "f32", "f64", "u64", "u16"};
    return NAMES[scalar];
}

/* Bytes in one row of a column. */
static inline size_t wire_row_size(const wire_field *field) {
    static const size_t SCALAR_SIZES[] = {1, 4, 4, 8, 8, 2};
    return SCALAR_SIZES[field->scalar] * field->width;
}
