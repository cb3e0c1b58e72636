// expect: clean
// Neither is ever set without the other.
#include "../stream.h"

static uint8_t a[16], b[16];
SPLIT_ENTRY void both(void)
{
	entropy(a, 16);
	entropy(b, 16);
}
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = a[i] ^ b[i];
}
