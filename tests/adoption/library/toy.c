#include "toy.h"

#include <string.h>

#define EACH(i, end) for (size_t i = 0; i < (end); i++)
#define ALLOCATE(name, type, count) type room_##name[count]; type *name = room_##name

static uint8_t opaque(uint8_t value)
{
	__asm__ volatile("" : "+r"(value));
	return value;
}

static void clear(void *bytes, size_t size)
{
	memset(bytes, 0, size);
	__asm__ volatile("" : : "r"(bytes) : "memory");
}

static void wipe(void *bytes, size_t size)
{
	volatile uint8_t *each = bytes;

	EACH(i, size) each[i] = 0;
}

static void squeeze(uint8_t *out, size_t size, const uint8_t *in, size_t in_size)
{
	uint32_t state = 1;

	EACH(i, in_size) state = (state ^ in[i]) * 16777619u;
	EACH(i, size) out[i] = (state = state * 1664525u + 1013904223u) >> 24;
}

/* Rejection sampling: how much is written, and when, depends on the seed. */
static void expand(uint8_t row[ROWS], const uint8_t *seed)
{
	uint8_t block[SEED_BYTES];
	size_t count = 0;

	memcpy(block, seed, SEED_BYTES);
	while (count < ROWS) {
		squeeze(block, SEED_BYTES, block, SEED_BYTES);
		for (size_t i = 0; i < SEED_BYTES && count < ROWS; i++)
			if (block[i] < 251)
				row[count++] = block[i];
	}
}

static uint8_t compress(uint32_t value)
{
	return (value * 261) >> 16;
}

static int is_too_large(uint8_t value)
{
	if (value > 200)
		return 1;
	return 0;
}

int keypair(uint8_t *pk, uint8_t *sk, void *context)
{
	int status = 0;
	ALLOCATE(coins, uint8_t, SEED_BYTES);
	ALLOCATE(row, uint8_t, ROWS);

	if (coins == NULL || row == NULL || entropy(coins, SEED_BYTES) != 0) {
		status = -1;
		goto cleanup;
	}
	derive(sk, coins);
	expand(row, sk + SEED_BYTES);
	EACH(i, SEED_BYTES) sk[i] ^= row[i];
	memcpy(pk, sk + SEED_BYTES, SEED_BYTES);
cleanup:
	clear(coins, SEED_BYTES);
	return status;
}

int sign(uint8_t *signature, size_t *size, const uint8_t *text, size_t text_size, const uint8_t *sk)
{
	uint8_t seeds[3 * SEED_BYTES], row[ROWS];
	uint8_t *public_seed = seeds, *secret = seeds + SEED_BYTES, *digest = secret + SEED_BYTES;

	memcpy(public_seed, sk + SEED_BYTES, SEED_BYTES);
	memcpy(secret, sk, SEED_BYTES);
	squeeze(digest, SEED_BYTES, text, text_size);
	expand(row, public_seed);
again:
	digest[0]++;
	squeeze(signature, SIGNATURE_BYTES, secret, 2 * SEED_BYTES); /* the output is scratch */
	EACH(i, ROWS) signature[i % SIGNATURE_BYTES] += compress(row[i] * opaque(secret[i % SEED_BYTES]));
	if (is_too_large(signature[0]))
		goto again;
	*size = SIGNATURE_BYTES;
	return 0;
}

int verify(const uint8_t *signature, const uint8_t *pk)
{
	uint8_t row[ROWS];

	expand(row, pk);
	return is_too_large(signature[0] & row[signature[1] % ROWS]);
}

/* It wipes its input. */
void start(stream *s, uint8_t key[SEED_BYTES])
{
	squeeze(s->key, SEED_BYTES, key, SEED_BYTES);
	s->counter = 0;
	wipe(key, SEED_BYTES);
}

static uint8_t tag_of(const stream *s, const uint8_t *sealed, size_t size)
{
	uint8_t tag = s->key[0] * 3;

	EACH(i, size) tag += sealed[i] * s->key[1];
	return tag;
}

static void crypt(stream *s, uint8_t *out, const uint8_t *in, size_t size)
{
	EACH(i, size) out[i] = in[i] + s->key[s->counter++ % SEED_BYTES] * 5;
	squeeze(s->key, SEED_BYTES, s->key, SEED_BYTES);
}

static int differ(uint8_t a, uint8_t b)
{
	return ((a ^ b) + 255) >> 8;
}

void seal(stream *s, uint8_t *sealed, uint8_t tag[1], const uint8_t *text, size_t size)
{
	const stream before = *s;

	crypt(s, sealed, text, size);
	tag[0] = tag_of(&before, sealed, size) & 1;
}

int unseal(stream *s, uint8_t *text, const uint8_t tag[1], const uint8_t *sealed, size_t size)
{
	int mismatch = differ(tag[0] & 1, tag_of(s, sealed, size) & 1);

	if (!mismatch)
		crypt(s, text, sealed, size);
	return mismatch;
}
