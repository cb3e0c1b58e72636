// expect: unsupported
// A function that returns a large struct lacks a return.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

typedef struct { uint8_t bytes[32]; } name;
static const name known = {"device"};
static name name_of(int type)
{
	if (type == 1)
		return known;
}

SPLIT_ENTRY void probe(OUT, ANY int type)
{
	memcpy(out, name_of(type).bytes, 16);
}
