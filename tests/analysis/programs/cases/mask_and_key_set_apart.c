// expect: secret-leak
// After `first` alone, its key is released unchanged.
#include "../stream.h"

static uint8_t a[16], b[16];
SPLIT_ENTRY void first(void)
{
	entropy(a, 16);
}
SPLIT_ENTRY void second(void)
{
	entropy(b, 16);
}
SPLIT_ENTRY void wrap(WRAPPED)
{
	for (int i = 0; i < 16; i++)
		out[i] = a[i] ^ b[i];
}
