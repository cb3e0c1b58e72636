/* Work that looks as if it could be cached, but differs from call to call. */
#include "common.h"

DEFINE_KEY_NEW

static uint8_t epoch;

SPLIT_ENTRY void next_epoch(void)
{
	epoch++;
}

static void expand_in_epoch(uint8_t table[32], const key *k)
{
	for (size_t i = 0; i < 32; i++)
		table[i] = k->secret[i % 16] ^ epoch;
	stir(table, 32);
}

// hoisted:
SPLIT_ENTRY void mutable_global(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	expand_in_epoch(table, k);
	combine(out, table, in);
}

// hoisted:
SPLIT_ENTRY void fresh_randomness(TAG uint8_t out[16], KEY k)
{
	uint8_t seed[16];
	uint8_t table[32];

	entropy(seed, 16);
	expand(table, seed);
	combine(out, table, k->secret);
}

// hoisted:
SPLIT_ENTRY void ratchet(TAG uint8_t out[16], SPLIT_HANDLE key *k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	expand(table, k->secret);
	memcpy(k->secret, table, 16);
	combine(out, table, in);
}

// hoisted:
SPLIT_ENTRY void chosen_pointer(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	expand(table, in[0] & 1 ? k->secret : k->label);
	combine(out, table, in);
}

// hoisted:
SPLIT_ENTRY int chosen_on_two_paths(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];
	uint8_t seed[16];

	memcpy(seed, k->secret, 16);
	if (in[0] & 1) {
		seed[0] = 1;
		if (in[1] & 1)
			return 5;
	} else {
		seed[0] = 2;
	}
	expand(table, seed);
	combine(out, table, in);
	return 0;
}

static void expand_if_odd(uint8_t table[32], const key *k)
{
	for (size_t i = 0; i < 32; i++)
		if (k->label[i % 16] & 1)
			table[i] = (uint8_t)(k->secret[i % 16] * 5 + i);
}

// hoisted:
SPLIT_ENTRY void partly_overwritten(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	memcpy(table, in, 16);
	memcpy(table + 16, in, 16);
	expand_if_odd(table, k);
	combine(out, table, in);
}

// hoisted:
SPLIT_ENTRY void both_keys(TAG uint8_t out[16], KEY a, KEY b)
{
	uint8_t table[32];

	for (size_t i = 0; i < 32; i++)
		table[i] = a->secret[i % 16] ^ b->label[i % 16];
	stir(table, 32);
	memcpy(out, table, 16);
}

static const uint8_t *pick(const uint8_t *even, const uint8_t *odd, const key *k)
{
	uint8_t sum = 0;

	for (size_t i = 0; i < 64; i++)
		sum = (uint8_t)(sum * 3 + k->label[i % 16]);
	return sum & 1 ? odd : even;
}

// A pointer to this call's buffer must not outlive it; the sum inside may.
// cached: 1
SPLIT_ENTRY void pointer_result(TAG uint8_t out[16], KEY k, ANY const uint8_t in[32])
{
	const uint8_t *half = pick(in, in + 16, k);

	for (size_t i = 0; i < 16; i++)
		out[i] = half[i] ^ k->secret[i];
	stir(out, 16);
}

// hoisted:
SPLIT_ENTRY void only_a_copy(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	memcpy(table, k, 32);
	combine(out, table, in);
}

// hoisted:
SPLIT_ENTRY void goto_loop(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];
	int round = 0;

	memcpy(table, k, 32);
	memcpy(out, in, 16);
again:
	round++;
	stir(table, 32);
	combine(out, table, out);
	if (round < 3)
		goto again;
}

// The reader stands before the writer, yet runs after it.
// hoisted:
SPLIT_ENTRY void out_of_order(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	goto prepare;
use:
	(void)0;
	combine(out, table, in);
	return;
prepare:
	(void)0;
	expand(table, k->secret);
	memcpy(out, table, 1);
	goto use;
}

static void counted(uint8_t out[16], const key *k, const uint8_t in[16])
{
	static uint8_t calls;
	uint8_t table[32];

	expand(table, k->secret);
	combine(out, table, in);
	out[0] ^= calls++;
}

// A copy of `counted` would have a counter of its own.
// hoisted:
SPLIT_ENTRY void static_local(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	counted(out, k, in);
}
