/* A key with a secret and a public half, and shorthands for the usual parameters. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
	uint8_t label[16];
	uint8_t secret[16];
	uint8_t note[16];
} key;

#define KEY SPLIT_HANDLE const key *k
#define OUT SPLIT_OUT uint8_t out[16]
#define TAG SPLIT_RELEASE("a tag") uint8_t out[16]
#define CHOSEN SPLIT_CHOSEN("any request") const uint8_t in[16]
#define UNTRUSTED SPLIT_IN const uint8_t in[16]
/* Computed from two bytes of the key, and so no plain copy. */
#define MIXED (k->secret[0] * k->secret[1])

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

SPLIT_ENTRY void make(SPLIT_NEW key *k, CHOSEN)
{
	entropy(k->secret, sizeof(k->secret));
	memcpy(k->label, in, 16);
	memcpy(k->note, in, 16);
}

static inline void scramble(uint8_t *bytes, size_t size)
{
	uint8_t sum = 7;

	for (size_t round = 0; round < 2 * size; round++)
		bytes[round % size] = sum = (uint8_t)(sum * 5 + bytes[round % size]);
}
