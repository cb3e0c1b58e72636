// expect: out-of-bounds
// A span on the heap runs from a label into the key.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	iov *v = malloc(sizeof *v);
	if (!v)
		return;
	v->base = k->label;
	v->len = in[0];
	ctl(v, sizeof *v, out);
	free(v);
}