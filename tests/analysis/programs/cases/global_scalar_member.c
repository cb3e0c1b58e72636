// expect: out-of-bounds
// A write through a pointer to a global's scalar member runs into the next.
#include "../common.h"

static struct { uint32_t version, counter, locked; } state;

SPLIT_ENTRY void probe(CHOSEN)
{
	memcpy(&state.counter, in, 8);
}
