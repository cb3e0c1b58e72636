// expect: secret-leak
// A word of the key goes through a double and back.
#include "../common.h"

SPLIT_ENTRY void probe(TAG, KEY)
{
	uint32_t word;
	memcpy(&word, k->secret, 4);
	double real = word;
	word = (uint32_t)real;
	memcpy(out, &word, 4);
}
