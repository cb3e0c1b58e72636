#include <split_tee.h>

#include "tags.h"

static const volatile uint8_t table[16] = {1, 2, 3, 4, 5, 6, 7, 8};

typedef struct {
	uint8_t seed[4];
	uint8_t derived;
} state;

void rebuild(state *s)
{
	s->derived = table[s->seed[0] & 15]; /* secret-index */
}

SPLIT_ENTRY void finish(SPLIT_NEW state *s, SPLIT_HANDLE const key *k)
{
	for (size_t i = 0; i < 4; i++)
		s->seed[i] = k->bytes[i] ^ k->bytes[4 + i];
	s->derived = 0;
}

SPLIT_ENTRY void privileged(SHOWN uint8_t out[1], SPLIT_HANDLE const key *k)
{
	uint8_t digest[32] = {0};

	(void)split_sha256(digest, k->bytes, sizeof(k->bytes));
	out[0] = table[digest[9] & 15]; /* secret-index */
}
