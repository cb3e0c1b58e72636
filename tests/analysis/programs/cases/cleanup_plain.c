// expect: clean
// A cleanup attribute wipes a local of an inner block.
#include "../common.h"
static void wipe(uint8_t (*p)[16])
{
	memset(*p, 0, 16);
}
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	{
		uint8_t t[16] __attribute__((cleanup(wipe)));
		memcpy(t, in, 16);
		memcpy(out, t, 16);
	}
}
