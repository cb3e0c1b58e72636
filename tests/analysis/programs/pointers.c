/* Pointer arithmetic and calling conventions, which differ most between targets. */
#include "common.h"

struct slice { const uint8_t *begin, *end; };
struct bulky { uint8_t bytes[96]; };
struct pair { uint32_t low, high; };

SPLIT_ENTRY void forwards(OUT, KEY)
{
	for (const uint8_t *p = k->label; p != k->label + 16; p++)
		*out++ = *p;
}

SPLIT_ENTRY void backwards(OUT, KEY)
{
	for (const uint8_t *p = k->note + 16; p > k->note; p += -1)
		*out++ = p[-1];
}

SPLIT_ENTRY void one_too_far(OUT, KEY)
{
	for (const uint8_t *p = (const uint8_t *)k + 1; p <= (const uint8_t *)k + 16; p++)
		*out++ = *p; // secret-leak
}

SPLIT_ENTRY void one_too_far_back(OUT, KEY)
{
	const uint8_t *p = (const uint8_t *)k + 32;
	int back = -1;

	out[0] = p[back]; // secret-leak
}

static size_t length(struct slice s) { return (size_t)(s.end - s.begin); }

SPLIT_ENTRY void differences(OUT, KEY)
{
	struct slice s = { k->label + 2, k->label + 10 };

	memcpy(out, s.begin, length(s));
	out[8] = (uint8_t)(s.end - s.begin);
	out[9] = s.end[s.begin - s.end];
	out[10] = s.begin - s.end == -8 ? k->note[0] : k->secret[0];
}

SPLIT_ENTRY void long_difference(OUT, KEY)
{
	struct slice s = { (const uint8_t *)k + 2, k->secret + 1 };

	memcpy(out, s.begin, length(s)); // secret-leak
}

SPLIT_ENTRY void through_an_integer(OUT, KEY)
{
	out[0] = *(const uint8_t *)(((uintptr_t)k + 32) - 17);
	out[1] = *(const uint8_t *)(((uintptr_t)k + 32) + (uintptr_t)-17);
	out[2] = *(const uint8_t *)(((uintptr_t)k + 32) + (uintptr_t)-16); // secret-leak
}

SPLIT_ENTRY void aligned(OUT, KEY)
{
	uint8_t room[32] = { 0 };
	uint8_t *p = (uint8_t *)(((uintptr_t)room + 15) & ~(uintptr_t)15);

	p[0] = k->label[0];
	out[0] = p[0];
}

SPLIT_ENTRY void address(SPLIT_OUT uint32_t *out, KEY)
{
	*out = (uint32_t)(uintptr_t)k; // secret-leak, elsewhere: an address
}

SPLIT_ENTRY void table_of_pointers(OUT, KEY, CHOSEN)
{
	const uint8_t *open[] = { k->label, k->note }, *any[] = { k->label, k->secret };

	out[0] = open[in[0] & 1][3];
	out[1] = any[in[0] & 1][3]; // secret-leak
}

static void wipe_copy(struct bulky b) { memset(&b, 0, sizeof(b)); }
static void spoil_copy(struct bulky b, uint8_t byte) { b.bytes[0] = byte; }

SPLIT_ENTRY void callee_wipes_its_copy(OUT, KEY)
{
	struct bulky b = { { k->secret[0] } };

	wipe_copy(b);
	out[0] = b.bytes[0]; // secret-leak
}

SPLIT_ENTRY void callee_spoils_its_copy(OUT, KEY)
{
	struct bulky b = { { k->label[0] } };

	spoil_copy(b, k->secret[0]);
	out[0] = b.bytes[0];
}

SPLIT_ENTRY uint64_t by_value(SPLIT_CHOSEN("any") struct pair p, SPLIT_CHOSEN("any") struct bulky b,
			      SPLIT_CHOSEN("any") uint64_t wide)
{
	return p.high + b.bytes[95] + wide;
}

SPLIT_ENTRY void forged_in_a_struct(TAG, KEY, struct bulky b)
{
	out[0] = MIXED * b.bytes[95]; // forged-input
}

struct counted { const uint8_t *open, *closed; uint64_t count; };

static const uint64_t steps[] = { 3, 16ULL << 32 | 5 };

static uint8_t open_byte(struct counted c) { return c.open[c.count]; }
static uint8_t closed_byte(struct counted c) { return c.closed[c.count]; }

SPLIT_ENTRY void pointers_beside_a_wide_member(OUT, KEY)
{
	struct counted c = { k->label, k->secret, steps[0] };

	out[0] = open_byte(c);
	out[1] = closed_byte(c); // secret-leak
	out[2] = c.open[(uint32_t)steps[1]];
	out[3] = c.open[steps[1] >> 32] & 0; // out-of-bounds
}

/* After optimisation, the words of this struct are put in and taken out one by one. */
struct wide_pair { uint64_t open, closed; };

__attribute__((noinline)) uint8_t by_open(struct wide_pair w, const uint8_t *table)
{
	return table[w.open >> 60];
}

__attribute__((noinline)) uint8_t by_closed(struct wide_pair w, const uint8_t *table)
{
	return table[w.closed >> 60]; // secret-index
}

SPLIT_ENTRY void wide_words(TAG, KEY)
{
	struct wide_pair w = { (uint64_t)k->label[0] << 56 | k->secret[1], (uint64_t)k->secret[0] << 56 };

	out[0] = by_open(w, k->note);
	out[1] = by_closed(w, k->note);
}

static int overlap(const uint8_t *a, const uint8_t *b, size_t size) { return (uintptr_t)a - (uintptr_t)b < size; }
SPLIT_ENTRY void never_overlap(OUT, CHOSEN) { out[0] = overlap(out, in, 16) || overlap(in + 15, out + 4, 12); }
SPLIT_ENTRY void may_be_neighbours(OUT, CHOSEN) { out[0] = overlap(out, in, 17); } // secret-leak, elsewhere: an address
