// expect: out-of-bounds
// A table is filled by pointer arithmetic.
#include "../common.h"
#include <stdlib.h>
typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	iov *v = calloc(2, sizeof *v);
	if (!v)
		return;
	(v + 1)->base = in;
	(v + 1)->len = 32;
	ctl(v, 2 * sizeof *v, out);
	free(v);
}
