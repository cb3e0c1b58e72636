// expect: unsupported
// The compiler may run it before the wipe.
#include "../common.h"

__attribute__((const)) static uint8_t first(const uint8_t *bytes) { return bytes[0]; }
SPLIT_ENTRY uint8_t get(KEY)
{
	uint8_t copy[16];

	memcpy(copy, k->secret, 16);
	memset(copy, 0, 16);
	return first(copy);
}
