// expect: secret-leak
// Zero is added to half of the key with a check for overflow.
#include "../common.h"

SPLIT_ENTRY void probe(TAG, KEY)
{
	int64_t half, sum;
	memcpy(&half, k->secret, 8);
	(void)__builtin_add_overflow(half, (int64_t)0, &sum);
	memcpy(out, &sum, 8);
}
