// expect: out-of-bounds
// A request has a `void *` that leads to a span that overruns.
#include "../common.h"

typedef struct {
	const void *base;
	size_t len;
} iov;
typedef struct {
	int op;
	const void *argument;
} request;
void ctl(const request *r, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	iov v = {in, in[0]};
	request r = {1, &v};
	ctl(&r, out);
}