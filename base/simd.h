/* Help for the few loops that decide the scene's speed. */
#pragma once

/* Compiles a function, with all that it calls in its file, for AVX2 as well, and has the loader
 * pick one. Both give the same bits, because strict C does not fuse multiplications with additions.
 * The loader picks before ThreadSanitizer has started, which crashes that. */
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define HOT_LOOP __attribute__((target_clones("avx2", "default"), flatten))
#else
#define HOT_LOOP
#endif

typedef float float4 __attribute__((vector_size(16)));
typedef int int4 __attribute__((vector_size(16)));

static inline float4 float4_abs(float4 v) {
    return (float4)((int4)v & 0x7FFFFFFF);
}

/* From any address. */
static inline float4 float4_load(const void *from) {
    float4 v;
    __builtin_memcpy(&v, from, sizeof v);
    return v;
}

/* `a` where the comparison held, and elsewhere `b`. */
static inline float4 float4_select(int4 held, float4 a, float4 b) {
    return (float4)((held & (int4)a) | (~held & (int4)b));
}

/* A bit for each sign, or for each comparison that held. */
static inline unsigned float4_signs(float4 v) {
#ifdef __SSE__
    return (unsigned)__builtin_ia32_movmskps(v);
#else
    int4 bits = ((int4)v < 0) & (int4){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* Where either is NaN, these two give `b`. */
static inline float4 float4_min(float4 a, float4 b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return float4_select(a < b, a, b);
#endif
}

static inline float4 float4_max(float4 a, float4 b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return float4_select(a > b, a, b);
#endif
}
