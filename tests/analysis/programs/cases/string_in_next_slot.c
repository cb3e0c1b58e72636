// expect: out-of-bounds
// The index of a slot may be one too high, so the key behind the slots is copied as a name.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

typedef struct { struct { char name[16]; } slots[2]; uint8_t secret[16]; } store;
SPLIT_ENTRY void store_new(SPLIT_NEW store *s) { entropy(s->secret, 16); }

SPLIT_ENTRY int probe(SPLIT_OUT char out[16], SPLIT_HANDLE const store *s, ANY uint32_t i)
{
	if (i > 2)
		return 1;
	strncpy(out, s->slots[i].name, 16);
	return 0;
}
