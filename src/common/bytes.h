/* What every scheme needs of the C library and of the compiler. */
#ifndef COMMON_BYTES_H
#define COMMON_BYTES_H

#include <stdint.h>

#if __STDC_HOSTED__
#include <string.h>
#else
#include <stddef.h>

/* Compilers need this one even of a freestanding target. */
void *memcpy(void *restrict to, const void *restrict from, size_t size);
#endif

#if defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#define TARGET_HAS_NEON
#endif

/* Hints that keep values in registers, and let loops over bytes use vectors. */
#if defined(__GNUC__) && !defined(__FRAMAC__)
#define UNROLLED _Pragma("GCC unroll 8")
#define UNROLLED_FULLY _Pragma("GCC unroll 32")
#define INLINED static inline __attribute__((always_inline))
#define VECTOR_ALIGNED _Alignas(16)
#else
#define UNROLLED
#define UNROLLED_FULLY
#define INLINED static inline
#define VECTOR_ALIGNED
#endif

/* Returns x, but hides its range so that no mask is turned into a branch. */
static inline uint32_t value_barrier(uint32_t x)
{
#if defined(__GNUC__) && !defined(__FRAMAC__)
	__asm__("" : "+r"(x));
	return x;
#else
	volatile uint32_t hidden = x;

	return hidden;
#endif
}

#endif
