// expect: secret-leak
// The key plus a public vector is released.
#include "../common.h"

#include <arm_neon.h>
SPLIT_ENTRY void get(TAG, KEY, CHOSEN)
{
	vst1q_u8(out, vsqaddq_u8(vld1q_u8(k->secret),
				 vreinterpretq_s8_u8(vld1q_u8(in))));
}
