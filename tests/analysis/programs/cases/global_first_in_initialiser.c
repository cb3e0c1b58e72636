// expect: out-of-bounds
// A global's first array is overrun through a local struct's initialiser.
#include "../common.h"
static struct {
	uint8_t name[16];
	uint8_t admin[16];
} g;
SPLIT_ENTRY void f(CHOSEN)
{
	struct {
		uint8_t *p;
		size_t n;
	} s = {g.name, 32};
	memset(s.p, in[0], s.n);
}
