// expect: unsupported
// A callback in a table hands an external a secret global, which it writes to
// an output.
#include "../common.h"

typedef struct {
	uint8_t (*next)(size_t);
} source;

void pull(uint8_t *out, const source *from);

SPLIT_SECRET static const uint8_t master[16] = {3, 1, 4, 1, 5, 9, 2, 6};

static uint8_t next(size_t i)
{
	return master[i % 16];
}

SPLIT_ENTRY void get(OUT)
{
	const source from = {next};

	pull(out, &from);
}
