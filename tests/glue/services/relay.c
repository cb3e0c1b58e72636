/* Entries that go back and forth between the worlds. It is no cipher. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
	uint8_t secret[16];
} key;

/* Zero, but computed from two key bytes, so a toy output is no plain copy. */
#define MIXED(bytes) ((bytes)[0] * (bytes)[1] - (bytes)[1] * (bytes)[0])

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

SPLIT_HOST static void spread(uint8_t table[64], const uint8_t seed[8])
{
	for (size_t i = 0; i < 64; i++)
		table[i] = (uint8_t)(seed[i % 8] * 7 + i);
}

SPLIT_HOST static int is_weak(const uint8_t *bytes, size_t size)
{
	return size && bytes[0] == 0xff;
}

/* It needs the table, so it cannot come before the first call. */
SPLIT_HOST static int clashes(const uint8_t table[64], const uint8_t *label,
			      size_t size)
{
	return table[8] != table[0] && is_weak(label, size);
}

static void mix(uint8_t out[16], const key *k, const uint8_t table[64])
{
	for (size_t i = 0; i < 64; i++)
		out[i % 16] += (uint8_t)(table[i] * k->secret[(i + 1) % 16] +
					 MIXED(k->secret));
}

/* The host expands a seed that the TA draws, so this takes two calls. */
SPLIT_ENTRY int generate(SPLIT_NEW key *k, SPLIT_OUT uint8_t seed[8],
			 SPLIT_RELEASE("a public key") uint8_t out[16],
			 SPLIT_CHOSEN("any label") SPLIT_LEN(size, 32)
				 const uint8_t *label,
			 size_t size)
{
	uint8_t table[64];

	entropy(k->secret, sizeof(k->secret));
	entropy(seed, 8);
	SPLIT_DECLASSIFY(seed, 8, "the seed is public");
	spread(table, seed);
	if (clashes(table, label, size))
		return 9;
	mix(out, k, table);
	for (size_t i = 0; i < size; i++)
		out[i % 16] += label[i];
	return 0;
}

/* The same public key again, with the host's part first. */
SPLIT_ENTRY int derive(SPLIT_RELEASE("a public key") uint8_t out[16],
		       SPLIT_HANDLE const key *k,
		       SPLIT_CHOSEN("any seed") const uint8_t seed[8])
{
	uint8_t table[64];

	if (is_weak(seed, 8))
		return 9;
	spread(table, seed);
	mix(out, k, table);
	return 0;
}
