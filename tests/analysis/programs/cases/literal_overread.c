// expect: out-of-bounds
// More is copied out of a compound literal than it holds.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

SPLIT_ENTRY void probe(OUT, ANY uint32_t version)
{
	memcpy(out, &(uint32_t){version}, 16);
}
