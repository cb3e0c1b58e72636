// expect: out-of-bounds
// A span is copied into a byte buffer.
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
	_Alignas(8) uint8_t m[sizeof v];
	memcpy(m, &v, sizeof v);
	ctl(m, sizeof m, out);
}
