// expect: out-of-bounds
// A bool that is copied from the host's bytes indexes a table of two, and GCC uses all its bits.
#include "../common.h"

struct request { _Bool second; uint8_t rest[3]; };

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[1], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") const uint8_t wire[4])
{
	struct request r;
	memcpy(&r, wire, sizeof r);
	out[0] = k->label[r.second];
}
