/*
 * What the programs share. The comment before an entry says what placement
 * must do with it; tests/placement/expectations.py gives the forms.
 */
#include <split.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TAG SPLIT_RELEASE("a tag")
#define ANY SPLIT_CHOSEN("any value")
#define KEY SPLIT_HANDLE const key *

typedef struct {
	uint8_t secret[16];
	uint8_t label[16];
} key;

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

/* Makes every byte depend on every other. */
static inline void stir(uint8_t *state, size_t size)
{
	uint8_t carry = 1;

	for (size_t i = 0; i < 3 * size; i++) {
		carry = (uint8_t)((carry << 3 | carry >> 5) +
				  state[i % size] * 167);
		state[i % size] = carry;
	}
}

static inline void expand(uint8_t out[32], const uint8_t seed[16])
{
	for (size_t i = 0; i < 32; i++)
		out[i] = (uint8_t)(seed[i % 16] + i);
	stir(out, 32);
}

static inline void combine(uint8_t out[16], const uint8_t table[32],
			   const uint8_t in[16])
{
	for (size_t i = 0; i < 16; i++)
		out[i] = (uint8_t)((table[i] ^ in[i]) + table[16 + i]);
	stir(out, 16);
}

#define DEFINE_KEY_NEW                                                       \
	SPLIT_ENTRY void key_new(SPLIT_NEW key *k, ANY const uint8_t label[16]) \
	{                                                                    \
		entropy(k->secret, sizeof(k->secret));                       \
		memcpy(k->label, label, sizeof(k->label));                   \
	}
