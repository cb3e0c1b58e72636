/* The state after the key is cached, and the position in it bounds what
 * follows. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>

#define LANES 25
#define RATE 136

typedef struct {
	uint8_t bytes[160];
} key;

typedef struct {
	uint64_t lanes[LANES];
	unsigned at;
} sponge;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

static void stir(sponge *s)
{
	for (int round = 0; round < 24; round++)
		for (int i = 0; i < LANES; i++)
			s->lanes[i] += s->lanes[(i + 1) % LANES] * 3;
}

static void absorb(sponge *s, const uint8_t *in, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		s->lanes[s->at / 8] ^= (uint64_t)in[i] << 8 * (s->at % 8);
		if (++s->at == RATE) {
			stir(s);
			s->at = 0;
		}
	}
}

SPLIT_ENTRY void generate(SPLIT_NEW key *k)
{
	entropy(k->bytes, sizeof(k->bytes));
}

SPLIT_ENTRY void tag(SPLIT_RELEASE("a tag") uint64_t out[1],
		     SPLIT_HANDLE const key *k,
		     SPLIT_CHOSEN("any text") const uint8_t text[16])
{
	sponge s = {{0}, 0};

	absorb(&s, k->bytes, sizeof(k->bytes));
	absorb(&s, text, 16);
	stir(&s);
	out[0] = s.lanes[0];
}
