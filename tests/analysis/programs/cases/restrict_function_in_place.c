// expect: unsupported
// The compiler may load the old value before the store.
#include "../common.h"

static uint8_t clear(uint8_t *restrict to, const uint8_t *restrict from)
{
	*to = 0;
	return *from;
}
SPLIT_ENTRY uint8_t get(KEY)
{
	uint8_t copy = k->secret[0];

	return clear(&copy, &copy);
}
