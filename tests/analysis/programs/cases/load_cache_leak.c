// expect: secret-leak
// The size of a field is looked up on two paths, and the second copies the key behind the name.
#include "../common.h"

typedef struct { uint8_t bytes[32]; } record;
static const uint8_t sizes[4] = {8, 16, 24, 32};
SPLIT_ENTRY void record_new(SPLIT_NEW record *r) { entropy(r->bytes + 16, 16); }

SPLIT_ENTRY int probe(SPLIT_OUT uint8_t out[32], SPLIT_HANDLE const record *r, SPLIT_CHOSEN("any value") uint8_t type)
{
	if (type >= 4)
		return 1;
	if (type < 2)
		memset(out, ' ', sizes[type]);
	memcpy(out, r->bytes, sizes[type]);
	return 0;
}
