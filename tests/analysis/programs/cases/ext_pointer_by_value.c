// expect: clean
// A struct that is passed by value has a pointer to public bytes.
#include "../common.h"

typedef struct {
	const uint8_t *bytes;
	size_t size;
} part;

void dump(uint8_t *out, part one);

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	dump(out, (part){in, 16});
}
