// expect: clean
// The borrow says whether all bytes agree, however many are set.
#include "../stream.h"

static uint8_t pin[16];
SPLIT_ENTRY void choose(ANY uint8_t size) { entropy(pin, size % 17); }
SPLIT_ENTRY void check(SPLIT_RELEASE("a verdict") uint8_t *right, CHOSEN)
{
	uint8_t difference = 0;

	for (int i = 0; i < 16; i++)
		difference |= pin[i] ^ in[i];
	*right = (difference - 1) >> 8 & 1;
}
