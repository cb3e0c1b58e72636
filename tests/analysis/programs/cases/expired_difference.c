// expect: out-of-bounds
// A length is taken from two cursors after their buffer's block has ended.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[32], KEY)
{
	uintptr_t start, end;
	{
		uint8_t scratch[32] = {0};
		start = (uintptr_t)scratch;
		end = (uintptr_t)(scratch + 32);
	}
	memcpy(out, k->label, end - start);
}
