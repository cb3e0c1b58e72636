// expect: clean
// A counter is printed in decimal from the end of a buffer.
#include "../common.h"

SPLIT_ENTRY void print(SPLIT_OUT char out[11], SPLIT_HANDLE const key *k, SPLIT_CHOSEN("any value") uint32_t value)
{
	char digits[10], *p = digits + sizeof digits;
	do
		*--p = (char)('0' + value % 10);
	while (value /= 10);
	memcpy(out, p, (size_t)(digits + sizeof digits - p));
}
