// expect: out-of-bounds
// The second span of a literal overruns.
#include "../common.h"

typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	ctl((iov[]){{in, 16}, {in, 17}}, 2 * sizeof(iov), out);
}