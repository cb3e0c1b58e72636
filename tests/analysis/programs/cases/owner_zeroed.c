// expect: clean
// An initialiser zeroes an owner whose count comes first.
#include "../common.h"
#include <stdlib.h>
typedef struct {
	size_t cap;
	size_t len;
	char *p;
} buf;
static void init(buf *b)
{
	b->cap = 0;
	b->len = 0;
	b->p = 0;
}
static int reserve(buf *b, size_t n)
{
	if (n <= b->cap)
		return 0;
	if (n > 4096)
		return 1;
	char *q = calloc(n, 1);
	if (!q)
		return 1;
	if (b->p)
		memcpy(q, b->p, b->cap);
	free(b->p);
	b->p = q;
	b->cap = n;
	return 0;
}
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	buf b = {0};
	if (reserve(&b, 16))
		return;
	b.p[0] = in[0];
	free(b.p);
}
