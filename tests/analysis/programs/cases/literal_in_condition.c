// expect: dangling-pointer
// A literal in a loop's condition is used after the loop.
#include "../common.h"
SPLIT_ENTRY int f(CHOSEN)
{
	const uint8_t *p;
	int i = 0;
	while ((p = (uint8_t[]){in[i], 2})[0] && i < 3)
		i++;
	return p[1];
}
