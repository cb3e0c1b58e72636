// expect: unsupported
// Two buffers come from one alloca, and the small one is filled as if it were the large one.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k)
{
	uint8_t *parts[2];
	for (int i = 0; i < 2; i++)
		parts[i] = __builtin_alloca(4 + 12 * i);
	memcpy(parts[0], k->label, 16);
	memcpy(out, parts[0], 16);
}
