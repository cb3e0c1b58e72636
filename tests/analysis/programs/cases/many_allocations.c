// expect: clean
// One line makes many allocations, and each is freed once.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY uint32_t fill(void)
{
	uint32_t *cells[300];
	uint32_t got = 0;

	for (int i = 0; i < 300; i++)
		got += (cells[i] = malloc(sizeof(uint32_t))) != NULL;
	for (int i = 0; i < 300; i++)
		free(cells[i]);
	return got;
}
