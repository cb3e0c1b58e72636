// expect: unsupported
// A function that returns a struct of one member lacks a return.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

typedef struct { size_t bytes; } length;
static length size_of(int type)
{
	if (type == 1)
		return (length){16};
}

SPLIT_ENTRY void probe(OUT, KEY, ANY int type)
{
	memcpy(out, k->label, size_of(type).bytes);
}
