// expect: out-of-bounds
// A table of spans is reallocated.
#include "../common.h"
#include <stdlib.h>
typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	iov *v = malloc(sizeof *v);
	if (!v)
		return;
	v->base = in;
	v->len = 32;
	void *m = realloc(v, 2 * sizeof *v);
	if (!m) {
		free(v);
		return;
	}
	ctl(m, sizeof(iov), out);
	free(m);
}
