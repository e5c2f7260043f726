/* Help for the few loops that decide the scene's speed. */
#pragma once

/* Compiles a function, with all that it calls in its file, for AVX2 as well, and has the loader
 * pick one. Both give the same bits, because strict C does not fuse multiplications with additions.
 */
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define HOT_LOOP __attribute__((target_clones("avx2", "default"), flatten))
#else
#define HOT_LOOP
#endif

typedef float float4 __attribute__((vector_size(16)));

static inline float4 float4_abs(float4 v) {
    typedef int int4 __attribute__((vector_size(16)));
    return (float4)((int4)v & 0x7FFFFFFF);
}
