// expect: secret-leak
// An external hexes a by-value struct into an output.
#include "../common.h"
#include <stdlib.h>

void hex(uint8_t *out, key copy);

SPLIT_ENTRY void get(OUT, KEY)
{
	hex(out, *k);
}
