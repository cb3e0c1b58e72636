/* A remembered call must not stand in for one with other labels, values or aliasing. */
#include "common.h"

static void mix_into(uint8_t *to, const uint8_t *from)
{
	scramble(to, 16);
	for (int i = 0; i < 16; i++)
		to[i] ^= from[i];
}

static uint8_t at(const uint8_t *bytes, const uint8_t *position)
{
	uint8_t busy[16] = { 0 };

	scramble(busy, 16);
	return bytes[*position];
}

SPLIT_ENTRY void labels(OUT, KEY, CHOSEN)
{
	uint8_t x[16];

	for (int round = 0; round < 4; round++) {
		memcpy(x, in, 16);
		mix_into(x, round == 2 ? k->secret : k->label);
		if (round != 2)
			out[0] = x[0];
		else
			out[1] = x[0]; // secret-leak
	}
}

SPLIT_ENTRY void values(OUT, KEY)
{
	for (uint8_t i = 0; i < 16; i++)
		out[0] = at((const uint8_t *)k, &i);
	for (uint8_t i = 0; i < 17; i++)
		out[1] = at((const uint8_t *)k, &i); // secret-leak
}

static void maybe_clear(uint8_t *bytes, uint8_t flag)
{
	uint8_t busy[16] = { 0 };

	scramble(busy, 16);
	if (flag)
		bytes[0] = 0;
}

SPLIT_ENTRY void untouched_bytes(OUT, KEY, CHOSEN)
{
	for (int round = 0; round < 3; round++) {
		uint8_t x = round == 2 ? k->secret[0] : in[1];

		maybe_clear(&x, in[0]);
		out[0] = x; // secret-leak
	}
}

SPLIT_ENTRY void counters(OUT, KEY, CHOSEN)
{
	uint8_t block[16];

	for (int counter = 0; counter < 200; counter++) {
		memcpy(block, counter == 199 ? k->secret : in, 16);
		block[15] = (uint8_t)counter;
		scramble(block, 16);
		out[0] = block[0]; // secret-leak
	}
}

static void verdict(uint8_t *out, const uint8_t *secret)
{
	uint8_t mixed[16];

	memcpy(mixed, secret, 16);
	scramble(mixed, 16);
	SPLIT_DECLASSIFY(&mixed[0], 1, "a test");
	*out = mixed[0];
}

SPLIT_ENTRY void verdict_under_a_forged_branch(KEY, UNTRUSTED)
{
	uint8_t x;

	for (int round = 0; round < 3; round++)
		verdict(&x, k->secret);
	if (in[0]) // forged-input: declassification
		for (int round = 0; round < 3; round++)
			verdict(&x, k->secret);
}

typedef struct { uint8_t bytes[16]; } session;

static void show(uint8_t *out, const uint8_t *secret)
{
	uint8_t busy[16] = { 0 };

	scramble(busy, 16);
	*out = *secret;
	SPLIT_DECLASSIFY(out, 1, "a test");
}

SPLIT_ENTRY void shows_what_is_kept(SPLIT_NEW session *s)
{
	uint8_t dropped[16], x;

	entropy(dropped, 16);
	entropy(s->bytes, 16);
	for (int round = 0; round < 3; round++)
		show(&x, round == 2 ? s->bytes : dropped);
} // secret-leak, elsewhere: stays in the TA

static void draw_and_show(uint8_t *out, uint8_t *secret)
{
	entropy(secret, 16);
	scramble(secret, 16);
	memcpy(out, secret, 1);
	SPLIT_DECLASSIFY(out, 1, "a test");
}

SPLIT_ENTRY void keeps_what_was_shown(SPLIT_NEW session *s)
{
	uint8_t x;

	for (int round = 0; round < 3; round++)
		draw_and_show(&x, s->bytes);
} // secret-leak, elsewhere: stays in the TA

static uint8_t pass_on(uint8_t byte)
{
	uint8_t busy[16] = { 0 };

	scramble(busy, 16);
	return byte;
}

SPLIT_ENTRY void computed_then_copied(SPLIT_NEW session *s, TAG)
{
	entropy(s->bytes, 16);
	for (int round = 0; round < 3; round++)
		out[round] = pass_on(s->bytes[0] ^ (round == 2 ? 0 : s->bytes[1]));
} // secret-leak, elsewhere: plain copy
