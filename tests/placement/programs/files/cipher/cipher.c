#include "cipher.h"

/* Private to this file. */
struct schedule {
	_Alignas(16) uint8_t table[32];
};

static void prepare(struct schedule *s, const key *k, int rounds)
{
	expand(s->table, k->secret);
	for (int round = 0; round < rounds; round++)
		stir(s->table, 32);
}

void encrypt(uint8_t out[16], const key *k, const uint8_t in[16], int rounds)
{
	struct schedule s;

#ifdef NEVER_DEFINED
	memset(&s, 0, sizeof(s));
#else
	prepare(&s, k, rounds);
#endif
	combine(out, s.table, in);
}

void derive(uint8_t out[32], const key *k)
{
	expand(out, k->secret);
}

void seal(uint8_t wide[32], const key *k, const uint8_t in[16])
{
	uint8_t tag[16];

	encrypt(tag, k, in, 1);
	expand(wide, tag);
}
