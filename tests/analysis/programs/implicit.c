/* A waiver silences timing findings and releases nothing. */
#include "common.h"
#include <stdlib.h>
#define WAIVED SPLIT_ENTRY SPLIT_TIMING_OK("a test")

WAIVED void by_branch(OUT, KEY)
{
	if (k->secret[0]) // secret-leak
		out[0] = 1;
}

WAIVED void same_on_both_sides(OUT, KEY)
{
	if (k->secret[0])
		out[0] = 1;
	else
		out[0] = 1;
}

WAIVED void after_the_join(OUT, KEY, CHOSEN)
{
	uint8_t hidden = 0;

	if (k->secret[0])
		hidden++;
	out[0] = in[0];
}

WAIVED void by_early_return(OUT, KEY)
{
	if (k->secret[0]) // secret-leak
		return;
	out[0] = 1;
}

WAIVED void before_an_early_return(OUT, KEY, CHOSEN)
{
	if (in[1])
		return;
	out[0] = in[0];
	if (k->secret[0])
		return;
}

WAIVED void by_trip_count(OUT, KEY)
{
	uint8_t n = 0;

	while (n != k->secret[0])
		n++;
	out[0] = n; // secret-leak
}

WAIVED void by_break(OUT, KEY)
{
	int i;

	for (i = 0; i < 16; i++)
		if (k->secret[i])
			break;
	out[0] = (uint8_t)i; // secret-leak
}

WAIVED void by_switch(OUT, KEY)
{
	switch (k->secret[0]) { // secret-leak
	case 1: out[0] = 3; break;
	case 2: out[1] = 3;
	default: break;
	}
}

WAIVED void in_two_steps(OUT, KEY)
{
	int a = 1, b = 1;

	if (k->secret[0])
		a = 0;
	if (a)
		b = 0;
	out[0] = (uint8_t)b; // secret-leak
}

WAIVED void by_goto(OUT, KEY, CHOSEN)
{
	uint8_t tries = 0;

	if (in[0])
		goto test;
again:
	tries++;
test:
	if (tries < k->secret[0])
		goto again;
	out[0] = tries; // secret-leak
}

WAIVED void by_store_address(OUT, KEY) { out[k->secret[0] & 15] = 1; } // secret-leak

WAIVED void by_stopping(OUT, KEY)
{
	if (k->secret[0])
		abort(); // secret-leak: whether the TA stops
}

WAIVED void declassified_under_a_secret(OUT, KEY)
{
	uint8_t flag = 0;

	if (k->secret[0]) {
		flag = MIXED;
		SPLIT_DECLASSIFY(&flag, 1, "a test");
	}
	out[0] = flag; // secret-leak
}

static int nonzero(uint8_t byte)
{
	if (byte) // secret-branch
		return 1;
	return 0;
}

WAIVED void waiver_is_not_inherited(TAG, KEY) { out[0] = (uint8_t)nonzero(k->secret[0]); }
