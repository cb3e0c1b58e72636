#include <split.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TAG SPLIT_RELEASE("a tag")
#define ANY SPLIT_CHOSEN("any value")
#define KEY SPLIT_HANDLE const key *

typedef struct {
	uint8_t secret[16];
} key;

SPLIT_ENTRY void import(SPLIT_NEW key *k, SPLIT_SECRET ANY const uint8_t secret[16])
{
	memcpy(k->secret, secret, 16);
}

static inline void stir(uint8_t *state, size_t size)
{
	uint8_t carry = 1;

	for (size_t i = 0; i < 3 * size; i++) {
		carry = (uint8_t)((carry << 3 | carry >> 5) + state[i % size] * 167);
		state[i % size] = carry;
	}
}

static inline void derive(uint8_t subkey[16], const key *k, unsigned int domain)
{
	for (size_t i = 0; i < 16; i++)
		subkey[i] = (uint8_t)(k->secret[i] + domain);
	stir(subkey, 16);
}

static inline void apply(uint8_t out[16], const uint8_t subkey[16], const uint8_t in[16])
{
	for (size_t i = 0; i < 16; i++)
		out[i] = subkey[i] ^ in[i];
	stir(out, 16);
}
