// expect: clean
// Only the spans that the size covers are checked, and they fit.
#include "../common.h"

typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	iov v[3] = {{in, in[0] & 15}, {NULL, 0}, {in, 99}};
	ctl(v, (1 + (in[1] & 1)) * sizeof *v, out);
}