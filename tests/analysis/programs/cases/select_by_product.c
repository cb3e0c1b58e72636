// expect: secret-leak
// A select by multiplication with the host's flag has the key as one side.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_RELEASE("a tag") uint8_t out[16], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint8_t flags)
{
	unsigned raw = flags & 1;
	memcpy(out, k->secret, 16);
	scramble(out, 16);
	for (int i = 0; i < 16; i++)
		out[i] = (uint8_t)(raw * k->secret[i] + (1 - raw) * out[i]);
}
