// expect: secret-leak
// A buffer is rotated as often as the host says, so the released byte may be the kept one.
#include "../common.h"

typedef struct { uint8_t byte; } pin;

SPLIT_ENTRY void probe(SPLIT_NEW pin *p, SPLIT_RELEASE("a tag") uint8_t out[1], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint32_t turns)
{
	uint8_t ring[32];
	memcpy(ring, k, 32);
	scramble(ring, 32);
	p->byte = ring[24];
	while (turns--) {
		uint8_t first = ring[0];
		memmove(ring, ring + 1, 31);
		ring[31] = first;
	}
	out[0] = ring[0];
}
