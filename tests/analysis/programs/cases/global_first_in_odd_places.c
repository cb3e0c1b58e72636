// expect: clean
// Static and const globals, sizeof and _Generic.
#include "../common.h"
static const struct {
	uint8_t a[8];
	uint8_t b[8];
} T = {{1, 2}, {3}};
static struct {
	uint8_t a[16];
	int n;
} g;
SPLIT_ENTRY void f(OUT)
{
	static const uint8_t *const p = T.a, *const q = &T.a[2];
	enum {
		N = sizeof T.a / sizeof T.a[0]
	};
	_Static_assert(sizeof g.a[0] == 1, "");
	const uint8_t *t[] = {T.a, T.b, [2 ... 3] = T.a};
	memcpy(out, t[3], N);
	memcpy(out + 8, _Generic(g.a, uint8_t *: g.a, default: 0), 8);
	out[0] = *p + *q;
	switch (out[1]) {
	case sizeof T.a[0]:
		out[2] = T.a[1];
	}
	__typeof__(&g.a) z = &g.a;
	out[3] = (*z)[15];
}
