// expect: secret-leak
// Half of the key is multiplied by the host's factor with a check for overflow.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

SPLIT_ENTRY void probe(TAG, KEY, ANY uint64_t factor)
{
	uint64_t half, product;
	memcpy(&half, k->secret, 8);
	(void)__builtin_mul_overflow(half, factor, &product);
	memcpy(out, &product, 8);
}
