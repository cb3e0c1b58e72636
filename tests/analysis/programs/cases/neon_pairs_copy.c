// expect: secret-leak
// Each byte of the key meets only its neighbour, which is public.
#include "../common.h"
#include <arm_neon.h>

SPLIT_ENTRY void get(TAG, KEY, CHOSEN)
{
	vst1q_u8(out, vpmaxq_u8(vzip1q_u8(vld1q_u8(k->secret), vld1q_u8(in)),
				vld1q_u8(in)));
}
