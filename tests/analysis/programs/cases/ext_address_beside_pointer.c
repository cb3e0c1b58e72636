// expect: secret-leak
// An address is in an integer member, next to a real pointer.
#include "../common.h"

typedef struct {
	const uint8_t *bytes;
	size_t size;
} part;

void dump(uint8_t *out, const part *parts);

SPLIT_ENTRY void get(OUT, KEY)
{
	const part parts[1] = {{NULL, (size_t)k}};

	dump(out, parts);
}
