// expect: secret-leak
// An address is formatted as a number.
#include "../common.h"

void print(uint8_t *out, const char *format, ...);

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	print(out, "%lx", (unsigned long)in);
}
