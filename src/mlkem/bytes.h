/* Comparing and selecting byte strings, with no branch on them. */
#ifndef MLKEM_BYTES_H
#define MLKEM_BYTES_H

#include "params.h"

/* 0xff if a and b differ, else 0. The size is a multiple of 32. */
uint8_t mlkem_bytes_differ(const uint8_t *a, const uint8_t *b, size_t size);

/* Copies if mask is 0xff, and leaves `to` as it is if mask is 0. */
#ifdef MLKEM_NEON
void mlkem_bytes_move_if(uint8_t to[32], const uint8_t from[32], uint8_t mask);
#else
static inline void mlkem_bytes_move_if(uint8_t to[32], const uint8_t from[32],
				       uint8_t mask)
{
	for (size_t i = 0; i < 32; i++)
		to[i] ^= mask & (to[i] ^ from[i]);
}
#endif

#endif
