// expect: unsupported
// The copy overwrites the zero that would end it.
#include "../common.h"

SPLIT_ENTRY void indent(OUT, CHOSEN)
{
	char text[16] = {0};

	memcpy(text, in, 8);
	strcpy(text + 1, text);
	memcpy(out, text, 16);
}
