// expect: dangling-pointer
// A compound literal ends with the body of a loop that has no braces.
#include "../common.h"

SPLIT_ENTRY void get(OUT, uint8_t what)
{
	const uint8_t *from;

	do
		from = (uint8_t[16]){what};
	while (0);
	memcpy(out, from, 16);
}
