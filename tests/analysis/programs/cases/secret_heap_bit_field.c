// expect: secret-leak
// A secret bit-field on the heap is returned.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	SPLIT_SECRET unsigned pin : 14;
} rec;

static rec *r;

SPLIT_ENTRY void put(SPLIT_CHOSEN("any") uint16_t pin)
{
	if (!r)
		r = calloc(1, sizeof *r);
	if (r)
		r->pin = pin;
}

SPLIT_ENTRY unsigned get(void)
{
	return r ? r->pin : 0;
}
