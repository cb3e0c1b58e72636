// expect: out-of-bounds
// The offset into a name may equal its size, so the key behind it is copied.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

typedef struct { char name[16]; uint8_t secret[16]; } record;
SPLIT_ENTRY void record_new(SPLIT_NEW record *r) { strcpy(r->name, "device"); entropy(r->secret, 16); }

SPLIT_ENTRY int probe(SPLIT_OUT char out[16], SPLIT_HANDLE const record *r, ANY size_t at)
{
	if (at > sizeof r->name)
		return 1;
	strncpy(out, r->name + at, 16);
	return 0;
}
