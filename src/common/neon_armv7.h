/* The intrinsics of AArch64 that the NEON back ends use and Armv7 lacks. */
#ifndef COMMON_NEON_ARMV7_H
#define COMMON_NEON_ARMV7_H

#include <arm_neon.h>

static inline uint8x16x2_t armv7_vld1q_u8_x2(const uint8_t *from)
{
	return (uint8x16x2_t){{vld1q_u8(from), vld1q_u8(from + 16)}};
}

static inline void armv7_vst1q_u8_x2(uint8_t *to, uint8x16x2_t bytes)
{
	vst1q_u8(to, bytes.val[0]);
	vst1q_u8(to + 16, bytes.val[1]);
}

static inline uint8x8x2_t armv7_vld1_u8_x2(const uint8_t *from)
{
	return (uint8x8x2_t){{vld1_u8(from), vld1_u8(from + 8)}};
}

static inline void armv7_vst1_u8_x2(uint8_t *to, uint8x8x2_t bytes)
{
	vst1_u8(to, bytes.val[0]);
	vst1_u8(to + 8, bytes.val[1]);
}

static inline uint8x8_t armv7_vqtbl1_u8(uint8x16_t table, uint8x8_t which)
{
	uint8x8x2_t halves = {{vget_low_u8(table), vget_high_u8(table)}};

	return vtbl2_u8(halves, which);
}

static inline uint8x16_t armv7_vqtbl1q_u8(uint8x16_t table, uint8x16_t which)
{
	return vcombine_u8(armv7_vqtbl1_u8(table, vget_low_u8(which)),
			   armv7_vqtbl1_u8(table, vget_high_u8(which)));
}

static inline uint8x16_t armv7_vqtbl2q_u8(uint8x16x2_t table, uint8x16_t which)
{
	uint8x8x4_t quarters = {
		{vget_low_u8(table.val[0]), vget_high_u8(table.val[0]),
		 vget_low_u8(table.val[1]), vget_high_u8(table.val[1])}};

	return vcombine_u8(vtbl4_u8(quarters, vget_low_u8(which)),
			   vtbl4_u8(quarters, vget_high_u8(which)));
}

static inline uint8x16_t armv7_vqtbl3q_u8(uint8x16x3_t table, uint8x16_t which)
{
	const uint8x16x2_t two = {{table.val[0], table.val[1]}};

	return vorrq_u8(armv7_vqtbl2q_u8(two, which),
			armv7_vqtbl1q_u8(table.val[2],
					 vsubq_u8(which, vdupq_n_u8(32))));
}

static inline uint16_t armv7_vaddvq_u16(uint16x8_t x)
{
	uint16x4_t sums = vpadd_u16(vget_low_u16(x), vget_high_u16(x));

	sums = vpadd_u16(sums, sums);
	return vget_lane_u16(vpadd_u16(sums, sums), 0);
}

static inline uint8_t armv7_vmaxvq_u8(uint8x16_t x)
{
	uint8x8_t most = vmax_u8(vget_low_u8(x), vget_high_u8(x));

	most = vpmax_u8(most, most);
	most = vpmax_u8(most, most);
	return vget_lane_u8(vpmax_u8(most, most), 0);
}

/* Some compilers have these four, and some of those as macros. */
#undef vld1q_u8_x2
#undef vst1q_u8_x2
#undef vld1_u8_x2
#undef vst1_u8_x2
#define vld1q_u8_x2 armv7_vld1q_u8_x2
#define vst1q_u8_x2 armv7_vst1q_u8_x2
#define vld1_u8_x2 armv7_vld1_u8_x2
#define vst1_u8_x2 armv7_vst1_u8_x2
#define vqtbl1_u8 armv7_vqtbl1_u8
#define vqtbl1q_u8 armv7_vqtbl1q_u8
#define vqtbl2q_u8 armv7_vqtbl2q_u8
#define vqtbl3q_u8 armv7_vqtbl3q_u8
#define vaddvq_u16 armv7_vaddvq_u16
#define vmaxvq_u8 armv7_vmaxvq_u8
#define vmaxv_u8(x) armv7_vmaxvq_u8(vcombine_u8(x, x))

/* One instruction gives both halves here, and compilers share it. */
#define vzip1q_u8(a, b) (vzipq_u8(a, b).val[0])
#define vzip2q_u8(a, b) (vzipq_u8(a, b).val[1])
#define vzip1q_u16(a, b) (vzipq_u16(a, b).val[0])
#define vzip2q_u16(a, b) (vzipq_u16(a, b).val[1])
#define vzip1q_s32(a, b) (vzipq_s32(a, b).val[0])
#define vzip2q_s32(a, b) (vzipq_s32(a, b).val[1])
#define vuzp1q_s16(a, b) (vuzpq_s16(a, b).val[0])
#define vuzp2q_s16(a, b) (vuzpq_s16(a, b).val[1])
#define vuzp1q_s32(a, b) (vuzpq_s32(a, b).val[0])
#define vuzp2q_s32(a, b) (vuzpq_s32(a, b).val[1])

#define vaddw_high_s8(a, b) vaddw_s8(a, vget_high_s8(b))
#define vmull_high_s16(a, b) vmull_s16(vget_high_s16(a), vget_high_s16(b))
#define vmlal_high_s16(sum, a, b)                                              \
	vmlal_s16(sum, vget_high_s16(a), vget_high_s16(b))
#define vmlal_high_s32(sum, a, b)                                              \
	vmlal_s32(sum, vget_high_s32(a), vget_high_s32(b))

#endif
