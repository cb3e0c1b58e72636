// expect: secret-leak
// An external copies bytes that are addresses.
#include "../common.h"

void copy(uint8_t *to, const void *from);

SPLIT_ENTRY void get(OUT, KEY)
{
	const void *both[2] = {k->label, k->note};
	copy(out, both);
}
