// expect: out-of-bounds
// A comparison starts at the end of the label, and so tests guesses of the key.
#include "../common.h"

SPLIT_ENTRY uint8_t probe(KEY, CHOSEN)
{
	return strncmp((const char *)k->label + 16, (const char *)in, 16) < 0;
}
