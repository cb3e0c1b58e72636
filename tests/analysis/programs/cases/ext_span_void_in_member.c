// expect: out-of-bounds
// A span in the middle of a struct overruns.
#include "../common.h"

typedef struct {
	const void *base;
	size_t len;
} iov;
void ctl(const void *s, size_t size, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	struct {
		int kind;
		iov v;
	} m = {0, {in, 17}};
	ctl(&m.v, sizeof m.v, out);
}