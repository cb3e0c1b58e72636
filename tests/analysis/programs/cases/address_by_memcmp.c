// expect: secret-leak
// The host's bytes are compared with an address, which it can then search for.
#include "../common.h"

SPLIT_ENTRY uint8_t probe(KEY, CHOSEN)
{
	const void *where = k;
	return memcmp(&where, in, sizeof where) < 0;
}
