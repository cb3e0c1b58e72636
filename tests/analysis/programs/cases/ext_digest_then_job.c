// expect: clean
// A scratch buffer holds a digest and later a job with a pointer.
#include "../common.h"
typedef struct {
	const uint8_t *src;
	uint64_t flags;
} job;
void hash(const void *d, void *out);
SPLIT_ENTRY int f(OUT, CHOSEN)
{
	uint64_t scratch[2];
	hash(in, scratch);
	memcpy(out, scratch, 16);
	job *j = (job *)scratch;
	j->src = in;
	j->flags = 0;
	return j->src[0];
}
