/* Cuts and caches that reach into another file, and what a spec can add. */
#include "cipher/cipher.h"

DEFINE_KEY_NEW

// hoisted: prepare
SPLIT_ENTRY void one_round(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	encrypt(out, k, in, 1);
}

// The same work, in the same place of the cache.
// hoisted: prepare prepare
SPLIT_ENTRY void one_round_twice(TAG uint8_t out[16], KEY other, ANY const uint8_t in[16])
{
	uint8_t once[16];

	encrypt(once, other, in, 1);
	encrypt(out, other, once, 1);
}

// The same statement with another argument is other work.
// hoisted: prepare
SPLIT_ENTRY void two_rounds(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	encrypt(out, k, in, 2);
}

// The cache is full by now, and this saves least.
// hoisted:
SPLIT_ENTRY void over_the_limit(TAG uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t table[32];

	derive(table, k);
	combine(out, table, in);
}

// parts: ta host
SPLIT_ENTRY void sealed(SPLIT_OUT uint8_t wide[32], KEY k, ANY const uint8_t in[16])
{
	seal(wide, k, in);
}

// parts: host
SPLIT_ENTRY void nonce(TAG uint8_t out[16])
{
	entropy(out, 16);
	stir(out, 16);
}

// The generator must zero this local.
SPLIT_ENTRY void partly_written(SPLIT_OUT uint8_t out[16], KEY k, ANY const uint8_t in[16])
{
	uint8_t some[16];

	some[in[0] & 15] = k->label[0];
	memcpy(out, some, 16);
}

void forget(key *k)
{
	k->label[0] = 0;
}

void never_called(key *k)
{
	k->label[1] = 0;
}
