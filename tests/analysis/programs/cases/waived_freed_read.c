// expect: dangling-pointer
// A waived load from a block that counts as freed is then an index.
#include "../common.h"
#include <stdlib.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY void f(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k)
{
	uint8_t *all[12], v;
	for (int i = 0; i < 12; i++) if (!(all[i] = calloc(16, 1))) abort();
	memcpy(all[10], k->secret, 16);
	free(all[11]);
	SPLIT_BOUNDS_OK("only the last was freed")
	memcpy(out, all[10], 16);
}
