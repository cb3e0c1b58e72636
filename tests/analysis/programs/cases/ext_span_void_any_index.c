// expect: out-of-bounds
// One of the spans that an index may choose overruns.
#include "../common.h"

typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	iov v[2] = {{in, 16}, {in, 17}};
	ctl(&v[in[0] & 1], sizeof *v, out);
}