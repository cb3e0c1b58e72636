/* NEON on other processors: SIMDe, and what Debian 12's version of it lacks. */
#ifndef ARM_NEON_THROUGH_SIMDE_H
#define ARM_NEON_THROUGH_SIMDE_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/arm/neon.h>

#ifndef vsliq_n_u16
#define vsliq_n_u16(low, high, n)                                              \
	vbslq_u16(vdupq_n_u16((1 << (n)) - 1), low, vshlq_n_u16(high, n))
#endif

#ifndef vsli_n_u8
#define vsli_n_u8(low, high, n)                                                \
	vbsl_u8(vdup_n_u8((1 << (n)) - 1), low, vshl_n_u8(high, n))
#endif

#ifndef vst1_u8_x2
static inline void vst1_u8_x2(uint8_t *to, uint8x8x2_t value)
{
	vst1_u8(to, value.val[0]);
	vst1_u8(to + 8, value.val[1]);
}
#endif

#ifndef vst1q_u8_x2
static inline void vst1q_u8_x2(uint8_t *to, uint8x16x2_t value)
{
	vst1q_u8(to, value.val[0]);
	vst1q_u8(to + 16, value.val[1]);
}
#endif

#endif
