// expect: dangling-pointer
// One line makes many allocations, and the last but one is freed twice.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY uint32_t fill(void)
{
	uint32_t *cells[300];
	uint32_t got = 0;

	for (int i = 0; i < 300; i++)
		got += (cells[i] = malloc(sizeof(uint32_t))) != NULL;
	for (int i = 0; i < 300; i++)
		free(cells[i < 299 ? i : 298]);
	return got;
}
