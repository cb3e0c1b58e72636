// expect: secret-leak
// An address is in an integer member of a struct that is passed by value.
#include "../common.h"

typedef struct {
	const uint8_t *bytes;
	size_t size;
} part;

void dump(uint8_t *out, part one);

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	dump(out, (part){in, (size_t)in});
}
