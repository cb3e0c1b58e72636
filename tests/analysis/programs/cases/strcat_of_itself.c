// expect: unsupported
// The copy overwrites the zero that would end it.
#include "../common.h"

SPLIT_ENTRY void repeat(OUT)
{
	char text[32] = "abcdef";

	strcat(text, text + 2);
	memcpy(out, text, 16);
}
