/* Recursion, variable arguments, and handles that point into themselves. */
#include "common.h"
#include <stdarg.h>

static int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
static int endless(uint32_t n) { return n ? 1 + endless(n - 1) : 0; } // unsupported: within 64 levels
static int is_odd(unsigned int n);
static int is_even(unsigned int n) { return n ? is_odd(n - 1) : 1; }
static int is_odd(unsigned int n) { return n ? is_even(n - 1) : 0; }
static int by_secret(uint8_t n, int left) { return left && n & 1 ? by_secret(n >> 1, left - 1) : 0; } // secret-branch

static void descend(uint8_t *out, const key *k, unsigned int level)
{
	uint8_t own = level == 2 ? k->secret[0] : 0;

	if (level)
		descend(out, k, level - 1);
	out[level] = own; // secret-leak
}

static void fill(uint8_t *out, unsigned int level)
{
	out[level] = 1; // out-of-bounds
	if (level < 16)
		fill(out, level + 1);
}

static const uint8_t *deepest(unsigned int level)
{
	uint8_t own[1] = { 1 };
	const uint8_t *kept = level ? deepest(level - 1) : own;

	return kept;
}

SPLIT_ENTRY void known_depth(OUT) { out[factorial(3) + 9] = is_even(7); }
SPLIT_ENTRY void checked_depth(OUT, CHOSEN) { if (in[0] <= 8) out[0] = is_even(in[0]); }
SPLIT_ENTRY int any_depth(uint32_t n) { return endless(n); }
SPLIT_ENTRY void secret_depth(KEY) { by_secret(k->secret[0], 3); }
SPLIT_ENTRY void each_level_has_its_locals(OUT, KEY) { descend(out, k, 4); }
SPLIT_ENTRY void one_level_too_many(OUT) { fill(out, 0); }
SPLIT_ENTRY void inner_local_ends(OUT) { out[0] = *deepest(2); } // dangling-pointer

static uint64_t nth(int n, int wide, ...)
{
	va_list rest, again;
	uint64_t value = 0;

	va_start(rest, wide);
	va_copy(again, rest);
	for (int i = 0; i <= n; i++)
		value = i == wide ? va_arg(again, uint64_t) : va_arg(again, unsigned int);
	va_end(again);
	va_end(rest);
	return value;
}

static int second(int first, ...)
{
	va_list rest;

	va_start(rest, first);
	first = va_arg(rest, int);
	first = va_arg(rest, int); // out-of-bounds: the variable arguments
	va_end(rest);
	return first;
}

static void clear(size_t count, ...)
{
	va_list rest;

	va_start(rest, count);
	while (count--)
		memset(va_arg(rest, uint8_t *), 0, 8); // out-of-bounds
	va_end(rest);
}

SPLIT_ENTRY void picks_the_public_one(OUT, KEY) { out[0] = nth(1, -1, k->secret[0], k->label[0], k->secret[1]); }
SPLIT_ENTRY void picks_the_secret_one(OUT, KEY) { out[0] = nth(2, -1, 1, 2, k->secret[1]); } // secret-leak
SPLIT_ENTRY void past_the_registers(OUT, KEY) { out[nth(9, -1, 0, 1, 2, 3, 4, 5, 6, 7, k->secret[0], 15)] = 1; }
SPLIT_ENTRY void wide_after_narrow(OUT, KEY) { out[nth(1, 1, k->secret[0], (uint64_t)15)] = nth(2, 1, 1, (uint64_t)k->secret[0], 3); }
SPLIT_ENTRY int one_too_few(void) { return second(1, 2); }
SPLIT_ENTRY void pointers(OUT) { clear(2, out, out + 8); }
SPLIT_ENTRY void pointer_too_near_the_end(OUT) { clear(2, out, out + 9); }

typedef struct {
	uint8_t shown[4], hidden[4];
	const uint8_t *active;
} layered;

typedef struct {
	uint8_t shown[4], hidden[4];
	const uint8_t *active;
} switched;

SPLIT_ENTRY void layer(SPLIT_NEW layered *l) { entropy(l->hidden, 4); l->active = l->shown; }
SPLIT_ENTRY void through_itself(OUT, SPLIT_HANDLE const layered *l) { memcpy(out, l->active, 4); }
SPLIT_ENTRY void past_its_member(OUT, SPLIT_HANDLE const layered *l) { uint8_t x[5]; memcpy(x, l->active, 5); } // out-of-bounds
SPLIT_ENTRY void copied(SPLIT_NEW layered *to, SPLIT_HANDLE const layered *from) { *to = *from; to->active = to->shown; }
SPLIT_ENTRY void start(SPLIT_NEW switched *s) { entropy(s->hidden, 4); s->active = s->shown; }
SPLIT_ENTRY void turn(SPLIT_HANDLE switched *s) { s->active = s->hidden; }
SPLIT_ENTRY void after_a_turn(OUT, SPLIT_HANDLE const switched *s) { out[0] = *s->active; } // secret-leak

typedef struct {
	uint8_t hidden[4];
	const uint8_t *active;
} shallow;

SPLIT_ENTRY void first(SPLIT_NEW shallow *s) { entropy(s->hidden, 4); s->active = s->hidden; }
SPLIT_ENTRY void shallow_copy(SPLIT_NEW shallow *to, SPLIT_HANDLE const shallow *from) { *to = *from; } // unsupported: another handle
