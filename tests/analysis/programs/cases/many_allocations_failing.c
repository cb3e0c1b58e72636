// expect: clean
// One line makes allocations until one fails, and all are freed.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY int fill(void)
{
	uint32_t *cells[40] = {NULL};
	int status = 0;

	for (int i = 0; i < 40; i++) {
		cells[i] = malloc(sizeof(uint32_t));
		if (!cells[i]) {
			status = 1;
			break;
		}
		*cells[i] = 7;
	}
	for (int i = 0; i < 40; i++)
		free(cells[i]);
	return status;
}
