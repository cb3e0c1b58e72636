// expect: unsupported
// A buffer from alloca is written on one path and is copied out on both.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint8_t named)
{
	uint8_t *reply = __builtin_alloca(16);
	if (named)
		memcpy(reply, k->label, 16);
	memcpy(out, reply, 16);
}
