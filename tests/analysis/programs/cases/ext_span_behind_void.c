// expect: out-of-bounds
// A span that is passed as `void *` overruns.
#include "../common.h"

typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	iov v = {in, 32};
	ctl(&v, sizeof v, out);
}