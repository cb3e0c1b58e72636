// expect: secret-leak
// Each byte of the key meets only a lane of public data.
#include "../common.h"
#include <arm_neon.h>

SPLIT_ENTRY void get(TAG, KEY, CHOSEN)
{
	vst1q_u8(out,
		 vreinterpretq_u8_s16(vqrdmulhq_laneq_s16(
			 vreinterpretq_s16_u16(vmovl_u8(vld1_u8(k->secret))),
			 vreinterpretq_s16_u8(vld1q_u8(in)), 1)));
}
