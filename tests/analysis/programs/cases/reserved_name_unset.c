// expect: secret-leak
// A macro's temporary is set on one path only, and is then a length.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

#define SIZE_OF(type) ({ size_t __size; if ((type) == 1) __size = 16; __size; })

SPLIT_ENTRY void probe(OUT, KEY, ANY int type)
{
	memcpy(out, k->label, SIZE_OF(type));
}
