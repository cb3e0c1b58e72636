// expect: secret-leak
// A derived key is kept in a SPLIT_SECRET global, and the same bytes are declassified.
#include "../common.h"

static SPLIT_SECRET uint8_t session[16];

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k)
{
	uint8_t derived[16];
	memcpy(derived, k->secret, 16);
	scramble(derived, 16);
	memcpy(session, derived, 16);
	SPLIT_DECLASSIFY(derived, 16, "a hash of the key");
	memcpy(out, derived, 16);
}
