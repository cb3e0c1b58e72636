/* What every scheme needs of the C library and of the compiler. */
#ifndef COMMON_BYTES_H
#define COMMON_BYTES_H

#include <stdint.h>

#include <string.h>

/* Hints that keep values in registers, and let loops over bytes use vectors. */
#define UNROLLED _Pragma("GCC unroll 8")
#define UNROLLED_FULLY _Pragma("GCC unroll 32")
#define INLINED static inline __attribute__((always_inline))
#define VECTOR_ALIGNED _Alignas(16)

/* Returns x, but hides its range so that no mask is turned into a branch. */
static inline uint32_t value_barrier(uint32_t x)
{
	__asm__("" : "+r"(x));
	return x;
}

#endif
