// expect: dangling-pointer
// A macro gives a pointer to a local of its own block.
#include "../common.h"

#define COPY_OF(p) ({ uint8_t copy[16]; memcpy(copy, p, 16); &copy[0]; })

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k)
{
	const uint8_t *name = COPY_OF(k->label);
	memcpy(out, name, 16);
}
