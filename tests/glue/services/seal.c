/* A small service in whose generated TA faults are planted. It is no cipher. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	uint8_t bytes[16];
} key;

typedef struct {
	uint8_t bytes[16];
} other;

/* Zero, but computed from two key bytes, so a toy output is no plain copy. */
#define MIXED(bytes) ((bytes)[0] * (bytes)[1] - (bytes)[1] * (bytes)[0])

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

SPLIT_ENTRY void import(SPLIT_NEW key *k, SPLIT_NEW other *o,
			SPLIT_SECRET SPLIT_CHOSEN("any key")
				const uint8_t bytes[16])
{
	for (size_t i = 0; i < 16; i++)
		k->bytes[i] = bytes[i];
	entropy(o->bytes, sizeof(o->bytes));
}

SPLIT_ENTRY int tag(SPLIT_RELEASE("a tag") uint8_t out[16],
		    SPLIT_OUT uint8_t echo[16], SPLIT_HANDLE const key *k,
		    SPLIT_CHOSEN("any text") SPLIT_LEN(size, 16)
			    const uint8_t *text,
		    size_t size, SPLIT_IN const uint8_t hint[16])
{
	for (size_t i = 0; i < size; i++)
		out[i] = (uint8_t)(k->bytes[i] * 3 + text[i] + MIXED(k->bytes));
	echo[0] = hint[0];
	return hint[1];
}
