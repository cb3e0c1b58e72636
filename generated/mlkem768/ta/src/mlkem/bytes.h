/* Byte strings, and the primitives that keep secrets out of branches. */
#ifndef MLKEM_BYTES_H
#define MLKEM_BYTES_H

#include <stddef.h>
#include <stdint.h>

#include <string.h>

/* Returns x, but hides its range so that no mask is turned into a branch. */
static inline uint32_t value_barrier(uint32_t x)
{
	__asm__("" : "+r"(x));
	return x;
}

/* 0xff if a and b differ, else 0. The size is a multiple of 32. */
uint8_t bytes_differ(const uint8_t *a, const uint8_t *b, size_t size);

/* Copies if mask is 0xff, and leaves `to` as it is if mask is 0. */
static inline void bytes_move_if(uint8_t to[32], const uint8_t from[32],
				 uint8_t mask)
{
	for (size_t i = 0; i < 32; i++)
		to[i] ^= mask & (to[i] ^ from[i]);
}

#endif
