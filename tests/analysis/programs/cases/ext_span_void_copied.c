// expect: out-of-bounds
// A span is copied to the heap.
#include "../common.h"
#include <stdlib.h>
typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	iov v = {in, 32};
	void *m = malloc(sizeof v);
	if (!m)
		return;
	memcpy(m, &v, sizeof v);
	ctl(m, sizeof v, out);
	free(m);
}
