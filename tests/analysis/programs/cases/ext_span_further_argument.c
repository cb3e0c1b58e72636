// expect: out-of-bounds
// A further argument points to a span that overruns.
#include "../common.h"

typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(uint8_t *out, ...);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	iov v = {in, in[0]};
	ctl(out, &v);
}