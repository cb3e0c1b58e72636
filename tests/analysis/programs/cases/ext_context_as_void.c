// expect: clean
// The contract says that an output shows nothing of an untyped context.
#include "../common.h"

typedef struct {
	const uint8_t *bytes;
	size_t size;
} part;

void hash(uint8_t *out, const void *context, size_t size);

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	const part context = {in, 16};

	hash(out, &context, sizeof(context));
}
