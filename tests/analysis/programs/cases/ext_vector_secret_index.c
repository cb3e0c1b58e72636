// expect: secret-index
// An external reads through a span at a place that the key selects.
#include "../common.h"

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void digest(uint8_t *out, span part);

static const uint8_t rows[256][64] = {{1}, {2}};

SPLIT_ENTRY void get(TAG, KEY)
{
	digest(out, (span){rows[k->secret[0]], 64});
}
