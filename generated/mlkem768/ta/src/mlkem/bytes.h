/* Comparing and selecting byte strings, with no branch on them. */
#ifndef MLKEM_BYTES_H
#define MLKEM_BYTES_H

#include "params.h"

#include "../common/neon.h"

/* 0xff if a and b differ, else 0. The size is a multiple of 32. */
uint8_t mlkem_bytes_differ(const uint8_t *a, const uint8_t *b, size_t size);

/* Copies if mask is 0xff, and leaves `to` as it is if mask is 0. */
static inline void mlkem_bytes_move_if(uint8_t to[32], const uint8_t from[32],
				       uint8_t mask)
{
	const uint8x16x2_t change = xor_wide(to, from);
	uint8x16x2_t x = vld1q_u8_x2(to);

	x.val[0] =
		veorq_u8(x.val[0], vandq_u8(change.val[0], vdupq_n_u8(mask)));
	x.val[1] =
		veorq_u8(x.val[1], vandq_u8(change.val[1], vdupq_n_u8(mask)));
	vst1q_u8_x2(to, x);
}

#endif
