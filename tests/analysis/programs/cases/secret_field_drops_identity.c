// expect: secret-leak
// A derived key is kept in a SPLIT_SECRET field, and the same bytes are released.
#include "../common.h"

typedef struct { SPLIT_SECRET uint8_t bytes[16]; } session;

SPLIT_ENTRY void probe(SPLIT_NEW session *s, SPLIT_RELEASE("a tag") uint8_t out[16], SPLIT_HANDLE const key *k)
{
	uint8_t derived[16];
	memcpy(derived, k->secret, 16);
	scramble(derived, 16);
	memcpy(s->bytes, derived, 16);
	memcpy(out, derived, 16);
}
