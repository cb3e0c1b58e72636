// expect: clean
// Copies a terminated string into a block of its own length.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY int keep(SPLIT_OUT char out[17], CHOSEN)
{
	char text[17] = {0};
	memcpy(text, in, 16);
	char *copy = malloc(strlen(text) + 1);
	if (!copy)
		return 1;
	strcpy(copy, text);
	out[0] = copy[0];
	free(copy);
	return 0;
}
