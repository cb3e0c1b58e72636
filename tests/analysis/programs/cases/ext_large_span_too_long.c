// expect: out-of-bounds
// A span in a struct that is passed in memory is too long.
#include "../common.h"

typedef struct {
	uint64_t flags[3];
	uint32_t iov_len;
	const void *iov_base;
} request;

void gather(uint8_t *out, request r);

SPLIT_ENTRY void get(OUT, KEY)
{
	gather(out, (request){{0}, 32, k->label});
}
