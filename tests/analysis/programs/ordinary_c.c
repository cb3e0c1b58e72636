#include "common.h"
#include <stdlib.h>

struct small { uint8_t open, closed; };
struct medium { const uint8_t *open; uint64_t closed; };
struct large { uint8_t open[20], closed[20]; };

static struct small swap(struct small s) { return (struct small){ s.closed, s.open }; }
static struct medium same(struct medium m) { return m; }
static struct large grow(struct large l) { l.open[0]++; return l; }

SPLIT_ENTRY void small(OUT, KEY)
{
	struct small s = swap((struct small){ k->label[0], k->secret[0] });

	out[0] = s.closed;
	out[1] = s.open; // secret-leak
}

SPLIT_ENTRY void medium(OUT, KEY)
{
	struct medium m = same((struct medium){ k->label, k->secret[0] });

	out[0] = m.open[2];
	out[1] = (uint8_t)m.closed; // secret-leak
}

SPLIT_ENTRY void large(OUT, KEY)
{
	struct large l = { { 0 }, { k->secret[0] } };

	l = grow(l);
	out[0] = l.open[0];
	out[1] = l.closed[0]; // secret-leak
}

SPLIT_ENTRY struct small by_value(SPLIT_CHOSEN("any") struct large l, struct small s) { s.open = l.open[0]; return s; }
SPLIT_ENTRY struct large large_result(KEY) { return (struct large){ { 1 }, { k->secret[0] } }; } // secret-leak

SPLIT_ENTRY void punned(OUT, KEY)
{
	union { uint32_t word; uint8_t bytes[4]; } u = { 0 };

	u.bytes[2] = k->secret[0];
	out[0] = (uint8_t)u.word;
	out[1] = (uint8_t)(u.word >> 16); // secret-leak
}

typedef uint8_t (*reader)(const key *);
static uint8_t read_label(const key *k) { return k->label[0]; }
static uint8_t read_note(const key *k) { return k->note[0]; }
static uint8_t read_secret(const key *k) { return k->secret[0]; }
static const reader open_readers[] = { read_label, read_note };
static const struct { int id; reader read; } all_readers[] = { { 1, read_label }, { 2, read_secret } };

SPLIT_ENTRY void known_function(OUT, KEY) { out[0] = all_readers[0].read(k); }
SPLIT_ENTRY void open_function(OUT, KEY, CHOSEN) { out[0] = open_readers[in[0] & 1](k); }
SPLIT_ENTRY void any_function(OUT, KEY, CHOSEN) { out[0] = all_readers[in[0] & 1].read(k); } // secret-leak

SPLIT_ENTRY void array_of_structs(OUT, KEY, CHOSEN)
{
	key copies[3] = { *k, *k, *k };

	out[0] = copies[in[0] % 3].note[in[1] & 15];
	for (const key *each = copies; each < copies + in[2] % 3; each++)
		out[1] ^= each->label[in[1] & 15];
	out[2] = copies[in[0] % 3].secret[0]; // secret-leak
}

SPLIT_ENTRY void rows(OUT, KEY, CHOSEN)
{
	uint8_t rows[2][16];

	memcpy(rows[0], k->secret, 16);
	memcpy(rows[1], k->label, 16);
	out[0] = rows[1][in[0] & 15];
	out[1] = rows[in[0] & 1][0]; // secret-leak
}

SPLIT_ENTRY void variable_array(OUT, KEY, SPLIT_CHOSEN("any") SPLIT_LEN(n, 32) const uint8_t *in, size_t n)
{
	uint8_t open[n + 1], closed[n + 1]; // zeroed

	memcpy(open, in, n);
	memset(closed, k->secret[0], n);
	out[0] = open[n / 2];
	out[1] = closed[n / 2]; // secret-leak
}

SPLIT_ENTRY int heap(OUT, KEY)
{
	for (int round = 0; round < 2; round++) {
		uint8_t *scratch = malloc(16);

		if (!scratch)
			return 1;
		memcpy(scratch, round ? k->label : k->secret, 16);
		if (round)
			memcpy(out, scratch, 16);
		free(scratch);
	}
	return 0;
}

SPLIT_ENTRY int many_checks(OUT, KEY, CHOSEN)
{
#define CHECK(i) if (in[(i) % 16] == 1 && in[((i) + 1) % 16] == 2) return i;
#define EIGHT(i) CHECK(i) CHECK(i + 1) CHECK(i + 2) CHECK(i + 3) CHECK(i + 4) CHECK(i + 5) CHECK(i + 6) CHECK(i + 7)
	EIGHT(1) EIGHT(9) EIGHT(17) EIGHT(25) EIGHT(33)
	for (int i = 0; i < 16; i++) {
		if (in[i] > 3 && in[i] < 9)
			return -1;
		out[i] = ((const uint8_t *)k)[i];
	}
	return 0;
}

SPLIT_ENTRY void retry(TAG, KEY)
{
	uint8_t high;

again:
	entropy(out, 16);
	out[0] ^= k->secret[0];
	scramble(out, 16);
	high = out[0] > 200;
	SPLIT_DECLASSIFY(&high, 1, "a rejected draw is thrown away");
	if (high)
		goto again;
}

SPLIT_ENTRY void wide_integers(OUT, KEY)
{
	unsigned __int128 open = (unsigned __int128)k->label[0] * UINT64_MAX;

	out[0] = (uint8_t)(open >> 64);
	out[1] = (uint8_t)((open * k->secret[0]) >> 64); // secret-leak
}

SPLIT_ENTRY void resized(OUT, KEY)
{
	uint8_t *small = calloc(2, 1), *large;

	if (!small)
		return;
	small[1] = k->secret[0];
	large = realloc(small, 4);
	if (!large)
		return;
	out[0] = large[0];
	out[1] = large[1]; // secret-leak
	free(large);
}
