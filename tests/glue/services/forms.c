/* A service with every form of parameter, handle and result. It is no cipher.
 */
#include <split.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
	uint8_t bytes[32];
} key;

typedef struct {
	uint8_t bytes[16];
} ticket;

typedef struct SPLIT_PUBLIC {
	uint32_t *counts;
} tally;

enum colour {
	RED,
	GREEN = 5,
};

struct point {
	int16_t x;
	bool visible;
	int64_t weight;
};

typedef struct {
	unsigned int low : 3;
	unsigned int : 6;
	unsigned int high : 11;
	union {
		uint8_t bytes[4];
		float real;
	} either;
	struct point corners[2];
} shape;

/* Zero, but computed from two key bytes, so a toy output is no plain copy. */
#define MIXED(bytes) ((bytes)[0] * (bytes)[1] - (bytes)[1] * (bytes)[0])

SPLIT_RANDOM void entropy(uint8_t *out, size_t size);

/* Every entry that counts itself here must run in the TA. */
static uint32_t calls;
static uint32_t destroyed;

static void stir(uint8_t *state, size_t size)
{
	uint8_t carry = 1;

	for (size_t i = 0; i < 3 * size; i++) {
		carry = (uint8_t)((carry << 3 | carry >> 5) +
				  state[i % size] * 167);
		state[i % size] = carry;
	}
}

static void schedule(uint8_t table[256], const key *k)
{
	for (int i = 0; i < 256; i++)
		table[i] = k->bytes[i % 32];
	stir(table, 256);
}

/* Makes a key. Comments reach the header, even with ??/ or a last \. */
SPLIT_ENTRY void generate(SPLIT_NEW key *k)
{
	entropy(k->bytes, sizeof(k->bytes));
}

SPLIT_ENTRY void import(SPLIT_NEW key *k,
			SPLIT_SECRET SPLIT_CHOSEN("*/ the owner's /* key")
				const uint8_t bytes[32])
{
	memcpy(k->bytes, bytes, 32);
}

SPLIT_ENTRY int tag(SPLIT_RELEASE("a tag") uint8_t out[16],
		    SPLIT_HANDLE const key *k,
		    SPLIT_CHOSEN("any text") SPLIT_LEN(size, 300)
			    const uint8_t *text,
		    size_t size)
{
	uint8_t table[256];

	if (size == 13)
		return -13;
	schedule(table, k);
	for (size_t i = 0; i < 16; i++)
		out[i] = table[16 * i];
	for (size_t i = 0; i < size; i++)
		out[i % 16] ^= text[i];
	stir(out, 16);
	return 0;
}

SPLIT_ENTRY void absorb(SPLIT_HANDLE key *k, SPLIT_HANDLE const key *other)
{
	for (size_t i = 0; i < 32; i++)
		k->bytes[i] += other->bytes[31 - i];
}

/* Changes the key, and then fails. */
SPLIT_ENTRY int ratchet(SPLIT_HANDLE key *k)
{
	stir(k->bytes, 32);
	return 7;
}

SPLIT_ENTRY SPLIT_RELEASE("a verdict") int compare(SPLIT_HANDLE const key *one,
						   SPLIT_HANDLE const key *two)
{
	uint8_t difference = 0;

	for (size_t i = 0; i < 32; i++)
		difference |= one->bytes[i] ^ two->bytes[i];
	return (difference + 255) >> 8;
}

SPLIT_ENTRY int issue(SPLIT_NEW ticket *t, SPLIT_NEW key *k,
		      SPLIT_CHOSEN("either") bool refuse)
{
	entropy(t->bytes, sizeof(t->bytes));
	entropy(k->bytes, sizeof(k->bytes));
	return refuse;
}

SPLIT_ENTRY int redeem(SPLIT_RELEASE("a token") uint8_t out[16],
		       SPLIT_HANDLE const ticket *t,
		       SPLIT_CHOSEN("either") bool refuse)
{
	memcpy(out, t->bytes, 16);
	stir(out, 16);
	return refuse;
}

SPLIT_ENTRY int tally_new(SPLIT_NEW tally *t)
{
	t->counts = calloc(64, sizeof(*t->counts));
	return !t->counts;
}

SPLIT_ENTRY uint32_t tally_add(SPLIT_HANDLE tally *t)
{
	return ++t->counts[63];
}

void tally_free(tally *t)
{
	free(t->counts);
	destroyed++;
}

SPLIT_ENTRY void counters(SPLIT_OUT uint32_t *all_calls,
			  SPLIT_OUT size_t *all_destroyed)
{
	*all_calls = calls;
	*all_destroyed = destroyed;
}

SPLIT_ENTRY SPLIT_TA int64_t scalars(int8_t a, uint16_t b, int32_t c,
				     uint64_t d, bool e, enum colour f,
				     double g)
{
	return a + b + c + (int64_t)d + e + f + (int64_t)g;
}

SPLIT_ENTRY SPLIT_TA struct point
records(struct point by_value, SPLIT_IN const shape *in, SPLIT_OUT shape *out)
{
	struct point result = {0};

	out->low = in->low;
	out->high = in->high + 1;
	out->either.real = in->either.real * 2;
	out->corners[1].weight = in->corners[0].weight;
	out->corners[1].visible = in->corners[1].visible;
	result.x = (int16_t)(by_value.x + 1);
	result.visible = by_value.visible;
	result.weight = -by_value.weight;
	return result;
}

SPLIT_ENTRY SPLIT_TA void grid(SPLIT_OUT uint16_t out[3][2],
			       SPLIT_IN const uint16_t in[2][3])
{
	for (size_t i = 0; i < 6; i++)
		out[i % 3][i / 3] = in[i / 3][i % 3];
}

/* `new` and `session` are names that C++ and the library have. */
SPLIT_ENTRY SPLIT_TA void lengths(SPLIT_OUT SPLIT_LEN(new *session - 2, 40)
					  uint32_t *out,
				  SPLIT_IN SPLIT_LEN((new + 7) / 8, 4)
					  const bool *flags,
				  int new, uint8_t session)
{
	for (int i = 0; i < new *session - 2; i++)
		out[i] += (uint32_t)i + flags[0];
}

/* Writes `count` bytes, and says that it wrote `claimed`. */
SPLIT_ENTRY SPLIT_TA void sets(SPLIT_OUT SPLIT_LEN(size, 64) uint8_t *out,
			       SPLIT_OUT size_t *size, uint8_t count,
			       size_t claimed)
{
	for (size_t i = 0; i < count % 65U; i++)
		out[i] = 0xaa;
	*size = claimed;
}

SPLIT_ENTRY void in_place(SPLIT_CHOSEN("any text") SPLIT_RELEASE("masked")
				  SPLIT_LEN(size, 5000) void *text,
			  size_t size, SPLIT_HANDLE const key *k)
{
	uint8_t *bytes = text;

	calls++;
	for (size_t i = 0; i < size; i++)
		bytes[i] ^=
			(uint8_t)(k->bytes[i % 32] * 3 + 1 + MIXED(k->bytes));
}

SPLIT_ENTRY SPLIT_TA int explain(SPLIT_OUT uint8_t reason[4],
				 SPLIT_OUT uint8_t detail[4])
{
	memset(reason, 1, 4);
	memset(detail, 2, 4);
	return 3;
}

/* It holds no secret, so it needs no TA. Its name is one of the library's. */
SPLIT_ENTRY uint32_t strerror_(SPLIT_IN SPLIT_LEN(size, 16) const char *text,
			       size_t size)
{
	uint32_t sum = 0;

	for (size_t i = 0; i < size; i++)
		sum += (uint8_t)text[i];
	return sum;
}

SPLIT_ENTRY void nonce(SPLIT_RELEASE("a nonce") uint8_t out[16])
{
	entropy(out, 16);
	stir(out, 16);
}

uint32_t doubled(uint32_t value);

SPLIT_ENTRY SPLIT_TA uint32_t outside(uint32_t value)
{
	return doubled(value);
}

SPLIT_ENTRY SPLIT_TA void die(bool really)
{
	if (really)
		abort();
}
