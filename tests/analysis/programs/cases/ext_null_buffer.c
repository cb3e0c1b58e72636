// expect: dangling-pointer
// An external is to read 16 bytes through a pointer that has just been cleared.
#include "../common.h"

#include <stdlib.h>

void digest(uint8_t *out, const uint8_t *data, size_t size);

SPLIT_ENTRY int get(OUT)
{
	uint8_t *text = calloc(1, 16);

	if (!text)
		return 1;
	free(text);
	text = NULL;
	digest(out, text, 16);
	return 0;
}
