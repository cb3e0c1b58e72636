// expect: dangling-pointer
// A context of an incomplete type is freed before the external finishes with
// it.
#include "../common.h"

#include <stdlib.h>

struct context;
void finish(struct context *c, uint8_t *out);

SPLIT_ENTRY int get(OUT)
{
	struct context *c = calloc(1, 64);

	if (!c)
		return 1;
	free(c);
	finish(c, out);
	return 0;
}
