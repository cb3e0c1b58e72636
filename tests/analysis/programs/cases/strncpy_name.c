// expect: clean
// A name is copied with strncpy.
#include "../common.h"

SPLIT_ENTRY void name(SPLIT_OUT char out[17], SPLIT_HANDLE const key *k)
{
	strncpy(out, (const char *)k->label, 16);
	out[16] = 0;
}
