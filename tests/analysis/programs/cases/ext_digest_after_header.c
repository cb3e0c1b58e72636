// expect: clean
// A digest behind void in an arena after a header with a pointer.
#include "../common.h"
typedef struct {
	const uint8_t *src;
	uint64_t flags;
} job;
void hash(const void *d, void *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	uint64_t arena[4];
	job *j = (job *)arena;
	j->src = in;
	j->flags = 0;
	hash(j->src, arena + 2);
	memcpy(out, arena + 2, 16);
}
