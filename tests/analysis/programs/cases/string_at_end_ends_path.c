// expect: out-of-bounds
// A string that starts at the end of its array is measured, and the key is then copied out.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

SPLIT_ENTRY void probe(OUT, KEY, ANY int more)
{
	if (more && strlen((const char *)k->note + 16) < 100)
		memcpy(out, k->secret, 16);
}
