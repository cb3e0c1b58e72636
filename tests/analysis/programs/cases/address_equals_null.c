// expect: secret-leak
// The host finds the offset that makes a pointer null.
#include "../common.h"
SPLIT_ENTRY int f(SPLIT_CHOSEN("any") size_t n)
{
	static uint8_t b[16];
	return b + n == NULL;
}
