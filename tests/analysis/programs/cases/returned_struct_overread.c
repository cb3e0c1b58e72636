// expect: out-of-bounds
// More is copied out of a returned struct than it holds.
#include "../common.h"
#define ANY SPLIT_CHOSEN("any value")

typedef struct { uint8_t bytes[8]; } serial;
static serial get(uint8_t n) { return (serial){{n}}; }

SPLIT_ENTRY void probe(OUT, ANY uint8_t n)
{
	memcpy(out, get(n).bytes, 16);
}
