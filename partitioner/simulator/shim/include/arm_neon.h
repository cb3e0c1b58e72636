/* NEON on other machines: SIMDe, and the intrinsics that its 0.7.4 lacks. */
#ifndef SIMULATOR_ARM_NEON_H
#define SIMULATOR_ARM_NEON_H

#ifdef __aarch64__
#include_next <arm_neon.h>
#else

#define SIMDE_ENABLE_NATIVE_ALIASES
/* SIMDe shifts negative numbers, where the instructions have no such trouble.
 */
#pragma clang attribute push(__attribute__((no_sanitize("undefined"))),        \
			     apply_to = function)
#include <simde/arm/neon.h>
#pragma clang attribute pop

/* clang-format off */
#if SIMDE_VERSION_MAJOR == 0 && SIMDE_VERSION_MINOR < 8
#define SIMULATOR_STORE(name, lane, vectors)                                   \
	static inline void name(lane *to, vectors from)                        \
	{                                                                      \
		__builtin_memcpy(to, &from, sizeof(from));                     \
	}
#define SIMULATOR_STORES(suffix, base, lanes, wide_lanes, n)                   \
	SIMULATOR_STORE(vst1_##suffix##_x##n, base##_t,                        \
			base##x##lanes##x##n##_t)                              \
	SIMULATOR_STORE(vst1q_##suffix##_x##n, base##_t,                       \
			base##x##wide_lanes##x##n##_t)
#define SIMULATOR_INSERT(name, lane, vector)                                   \
	static inline vector name(vector low, vector high, int shift)          \
	{                                                                      \
		lane l[sizeof(vector) / sizeof(lane)];                         \
		lane h[sizeof(vector) / sizeof(lane)];                         \
		__builtin_memcpy(l, &low, sizeof(l));                          \
		__builtin_memcpy(h, &high, sizeof(h));                         \
		for (unsigned int i = 0; i < sizeof(l) / sizeof(lane); i++)    \
			l[i] = (lane)(((uint64_t)h[i] << shift) |              \
				      ((uint64_t)l[i] & ((1ULL << shift) - 1))); \
		__builtin_memcpy(&low, l, sizeof(l));                          \
		return low;                                                    \
	}
#define SIMULATOR_LACKING(suffix, base, lanes, wide_lanes)                     \
	SIMULATOR_STORES(suffix, base, lanes, wide_lanes, 2)                   \
	SIMULATOR_STORES(suffix, base, lanes, wide_lanes, 3)                   \
	SIMULATOR_STORES(suffix, base, lanes, wide_lanes, 4)                   \
	SIMULATOR_INSERT(vsli_n_##suffix, base##_t, base##x##lanes##_t)        \
	SIMULATOR_INSERT(vsliq_n_##suffix, base##_t, base##x##wide_lanes##_t)

SIMULATOR_LACKING(u8, uint8, 8, 16)
SIMULATOR_LACKING(s8, int8, 8, 16)
SIMULATOR_LACKING(u16, uint16, 4, 8)
SIMULATOR_LACKING(s16, int16, 4, 8)
SIMULATOR_LACKING(u32, uint32, 2, 4)
SIMULATOR_LACKING(s32, int32, 2, 4)
SIMULATOR_LACKING(u64, uint64, 1, 2)
SIMULATOR_LACKING(s64, int64, 1, 2)
#endif
/* clang-format on */

#endif
#endif
