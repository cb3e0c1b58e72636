// expect: dangling-pointer
// An external reads through a vector whose buffer was freed.
#include "../common.h"

#include <stdlib.h>

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void digest(uint8_t *out, const span *parts);

SPLIT_ENTRY int get(OUT)
{
	uint8_t *text = calloc(1, 16);

	if (!text)
		return 1;
	span part = {text, 16};

	free(text);
	digest(out, &part);
	return 0;
}
