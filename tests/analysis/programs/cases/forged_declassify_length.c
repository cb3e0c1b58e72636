// expect: forged-input
// Untrusted data says how many bytes are declassified.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k, uint8_t size)
{
	uint8_t digest[16];
	memcpy(digest, k->secret, 16);
	scramble(digest, 16);
	SPLIT_DECLASSIFY(digest, size & 15, "a prefix of a hash");
	memcpy(out, digest, size & 15);
}
