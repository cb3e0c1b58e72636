/* Under `host passive`, heavy public work moves although its results return. */
#include "common.h"

DEFINE_KEY_NEW

static void grind(uint8_t table[32], const uint8_t seed[16])
{
	expand(table, seed);
	for (int round = 0; round < 30; round++)
		stir(table, 32);
}

// parts: host ta
SPLIT_ENTRY void prepared(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	expand(table, in);
	combine(out, table, k->secret);
}

// parts: ta host ta
SPLIT_ENTRY void from_the_handle(TAG uint8_t out[16], KEY k)
{
	uint8_t table[32];

	grind(table, k->label);
	combine(out, table, k->secret);
}

// Too little for a call of its own, so it is cached instead.
// parts: ta
// hoisted: expand
SPLIT_ENTRY void light(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	expand(table, k->label);
	for (size_t i = 0; i < 16; i++)
		out[i] = (uint8_t)(table[i] + k->secret[i] * in[i] +
				   k->secret[0] * k->secret[1]);
}

static int fill(key *k, uint8_t limit)
{
	uint8_t seeds[32];
	uint8_t table[32];
	const uint8_t *rho = seeds;

	entropy(seeds, 32);
	SPLIT_DECLASSIFY(seeds, 16, "a public seed");
	grind(table, rho);
	if (table[0] < limit)
		return 2;
	combine(k->secret, table, seeds + 16);
	memcpy(k->label, rho, 16);
	return 0;
}

// parts: ta host ta
SPLIT_ENTRY int generate(SPLIT_NEW key *k, ANY uint8_t limit)
{
	return fill(k, limit);
}

SPLIT_HOST static void relabel(uint8_t label[16])
{
	stir(label, 16);
}

// parts: ta host ta
SPLIT_ENTRY void written_back(SPLIT_HANDLE key *k)
{
	relabel(k->label);
}

static uint8_t uses;

// Another call could come between two uses of the global.
// parts: ta
SPLIT_ENTRY void counted(TAG uint8_t out[16], KEY k)
{
	uint8_t seed[16];
	uint8_t table[32];

	memset(seed, uses, 16);
	grind(table, seed);
	uses += table[0];
	combine(out, table, k->secret);
}
