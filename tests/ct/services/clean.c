/* Everything here resembles a leak and is none. */
#include <stdlib.h>

#include "tags.h"

static const volatile uint8_t table[16] = {1, 2, 3, 4, 5, 6, 7, 8};

SPLIT_ENTRY void divides_known(SHOWN uint32_t out[1], SPLIT_HANDLE const key *k,
			       ANY uint32_t number, ANY uint8_t divisor)
{
	out[0] = number / (divisor + 1U) + k->bytes[0] * k->bytes[1];
}

SPLIT_ENTRY void rejects_samples(SHOWN uint8_t out[1])
{
	uint8_t candidate[2];
	uint8_t again = 0;

	do {
		entropy(candidate, sizeof(candidate));
		again = candidate[0] > 40;
		SPLIT_DECLASSIFY(&again, 1, "a rejected sample is not used");
	} while (again);
	out[0] = candidate[0] ^ candidate[1];
}

SPLIT_ENTRY void asserts(SHOWN uint8_t out[1], SPLIT_HANDLE const key *k,
			 ANY uint8_t mode)
{
	if (mode == 1)
		abort();
	if (mode == 2)
		__builtin_trap();
	out[0] = k->bytes[0] ^ k->bytes[1];
}

SPLIT_TIMING_OK("a test") static uint8_t look_up(uint8_t index)
{
	uint8_t sum = 0;

	while (index--)
		sum += table[index & 15];
	return sum;
}

SPLIT_ENTRY void waived(SHOWN uint8_t out[1], SPLIT_HANDLE const key *k)
{
	out[0] = look_up(k->bytes[0] + k->bytes[1]);
}
