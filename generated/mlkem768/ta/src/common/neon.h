/*
 * What the NEON back ends share.
 *
 * TAs are built with -mstrict-align, under which compilers split vld1q_u8 into
 * sixteen loads. The forms that take two or more registers stay whole, so byte
 * strings go through those alone.
 */
#ifndef COMMON_NEON_H
#define COMMON_NEON_H

#include <arm_neon.h>

#include "bytes.h"

/* Copies 32 bytes or more. The last step may overlap the one before. */
static inline void copy_wide(uint8_t *to, const uint8_t *from, size_t size)
{
	for (size_t i = 0; i < size - 32; i += 32)
		vst1q_u8_x2(to + i, vld1q_u8_x2(from + i));
	vst1q_u8_x2(to + size - 32, vld1q_u8_x2(from + size - 32));
}

static inline uint8x16x2_t xor_wide(const uint8_t *a, const uint8_t *b)
{
	uint8x16x2_t x = vld1q_u8_x2(a);
	uint8x16x2_t y = vld1q_u8_x2(b);

	x.val[0] = veorq_u8(x.val[0], y.val[0]);
	x.val[1] = veorq_u8(x.val[1], y.val[1]);
	return x;
}

#endif
