// expect: out-of-bounds
// More is copied out of a macro's temporary than it holds.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

#define PUT(p, v) do { uint32_t __word = (v); memcpy(p, &__word, 16); } while (0)

SPLIT_ENTRY void probe(OUT, ANY uint32_t v)
{
	PUT(out, v);
}
