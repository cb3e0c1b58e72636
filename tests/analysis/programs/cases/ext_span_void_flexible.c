// expect: out-of-bounds
// A span in a flexible array overruns.
#include "../common.h"
#include <stdlib.h>
typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
typedef struct {
	size_t op;
	iov v[];
} msg;
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	msg *m = calloc(1, sizeof *m + 2 * sizeof(iov));
	if (!m)
		return;
	m->v[1].base = in;
	m->v[1].len = 32;
	ctl(m, sizeof *m + 2 * sizeof(iov), out);
	free(m);
}
