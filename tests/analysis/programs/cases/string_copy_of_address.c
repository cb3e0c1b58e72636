// expect: secret-leak
// An address is copied out as a string.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_OUT char out[8], KEY)
{
	const void *where = k;
	strncpy(out, (const char *)&where, sizeof where);
}
