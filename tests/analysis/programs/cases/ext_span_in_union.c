// expect: out-of-bounds
// A span inside a union overruns.
#include "../common.h"
typedef union {
	struct {
		const void *buffer;
		size_t size;
	} memref;
	struct {
		uint32_t a, b;
	} value;
} param;
void op(const param *s, uint8_t *out);
SPLIT_ENTRY void f(OUT, KEY, CHOSEN)
{
	param p;
	p.memref.buffer = k->label;
	p.memref.size = in[0];
	op(&p, out);
}
