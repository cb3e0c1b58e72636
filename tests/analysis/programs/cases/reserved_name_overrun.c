// expect: out-of-bounds
// A macro's temporary is too small for what is copied into it.
#include "../common.h"

#define FIRST_WORD(p) ({ uint32_t __word; memcpy(&__word, p, 16); __word; })

SPLIT_ENTRY uint32_t probe(CHOSEN)
{
	return FIRST_WORD(in);
}
