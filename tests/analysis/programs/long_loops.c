/* A loop that is too long to execute is joined, and still shows what it does. */
#include "common.h"

SPLIT_ENTRY void late_leak(OUT, KEY)
{
	for (uint64_t i = 0; i < 1ULL << 40; i++)
		if (i == 1ULL << 39)
			out[0] = k->secret[0]; // secret-leak
}

SPLIT_ENTRY void endless(OUT) // unsupported: no path through it returns
{
	for (uint8_t block[64] = { 0 };;)
		memset(block, 1, sizeof(block));
}
