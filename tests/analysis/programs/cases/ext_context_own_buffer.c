// expect: clean
// A context has an algorithm pointer and the fill of its own buffer.
#include "../common.h"
typedef struct {
	uint8_t id;
} algo;
static const algo sha = {1};
typedef struct {
	const algo *alg;
	uint8_t buf[64];
	size_t buf_len;
} ctx;
void update(const ctx *c, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	ctx c = {&sha, {0}, 16};
	memcpy(c.buf, in, 16);
	update(&c, out);
}
