// expect: secret-leak
// A function with a timing waiver prints the key in binary.
#include "../common.h"

SPLIT_TIMING_OK("runs only in the factory") static char digit(unsigned bit)
{
	return bit ? '1' : '0';
}

SPLIT_ENTRY void probe(SPLIT_RELEASE("a tag") char out[128], SPLIT_HANDLE const key *k)
{
	for (int i = 0; i < 128; i++)
		out[i] = digit(k->secret[i / 8] >> i % 8 & 1);
}
