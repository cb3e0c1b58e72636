// expect: secret-leak
// A variadic external formats the key.
#include "../common.h"
#include <stdlib.h>

int format(uint8_t *out, const char *text, ...);

SPLIT_ENTRY void get(OUT, KEY)
{
	format(out, "%.15s", k->secret);
}
