// expect: clean
// An external follows pointers that lie between lengths.
#include "../common.h"

typedef struct {
	const uint8_t *bytes;
	size_t size;
} part;

void mac(uint8_t *out, const part *parts);

SPLIT_ENTRY void get(TAG, KEY, CHOSEN)
{
	const part parts[2] = {{k->secret, 16}, {in, 16}};

	mac(out, parts);
}
