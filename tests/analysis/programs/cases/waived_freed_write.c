// expect: dangling-pointer
// A true waiver writes the key into a block that counts as freed, and reads it back.
#include "../common.h"
#include <stdlib.h>
#define ANY SPLIT_CHOSEN("any")
SPLIT_ENTRY void f(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k, ANY uint32_t n)
{
	uint8_t *all[12];
	for (int i = 0; i < 12; i++) if (!(all[i] = calloc(16, 1))) abort();
	for (uint32_t i = 0; i < n; i++) if (!(all[10 + i % 2] = calloc(16, 1))) abort();
	free(all[11]);
	SPLIT_BOUNDS_OK("only the last was freed")
	all[10][0] = k->secret[0];
	SPLIT_BOUNDS_OK("only the last was freed")
	out[0] = all[10][0];
}
