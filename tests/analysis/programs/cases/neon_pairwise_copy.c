// expect: secret-leak
// The key is interleaved with a message and summed in pairs.
#include "../common.h"

#include <arm_neon.h>
SPLIT_ENTRY void get(TAG, KEY, CHOSEN)
{
	uint8x16_t both = vzip1q_u8(vld1q_u8(k->secret), vld1q_u8(in));

	vst1q_u8(out, vreinterpretq_u8_u16(vpaddlq_u8(both)));
}
