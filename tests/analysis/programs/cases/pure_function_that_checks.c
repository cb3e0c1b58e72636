// expect: unsupported
// The compiler drops the check with the call.
#include "../common.h"

#include <stdlib.h>

__attribute__((pure)) static int check(uint8_t index)
{
	if (index >= 16)
		abort();
	return 0;
}
SPLIT_ENTRY uint8_t get(KEY, uint8_t index)
{
	check(index);
	return k->label[index];
}
