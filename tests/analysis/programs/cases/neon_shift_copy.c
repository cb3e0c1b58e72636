// expect: secret-leak
// The key goes through a NEON shift by zero and is released.
#include "../common.h"

#include <arm_neon.h>

SPLIT_ENTRY void probe(SPLIT_RELEASE("a tag") uint32_t out[4], SPLIT_HANDLE const key *k)
{
	uint32x4_t words = vreinterpretq_u32_u8(vld1q_u8(k->secret));
	vst1q_u32(out, vshlq_u32(words, vdupq_n_s32(0)));
}
