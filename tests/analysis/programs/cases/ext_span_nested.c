// expect: out-of-bounds
// A message points to a vector whose length runs from a label into the key, and
// the external's output goes to the host.
#include "../common.h"
typedef struct {
	const void *base;
	size_t len;
} iov;
typedef struct {
	const iov *v;
	size_t flags;
} msg;
void send(const msg *m, uint8_t *out);
SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	iov v = {k->label, in[0]};
	msg m = {&v, 0};
	send(&m, out);
}
