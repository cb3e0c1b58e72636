// expect: secret-leak
// The host finds the distance from a global to the stack.
#include "../common.h"
SPLIT_ENTRY int f(SPLIT_CHOSEN("any") size_t n)
{
	static uint8_t b[16];
	uint8_t l[16];
	return b + n == l;
}
