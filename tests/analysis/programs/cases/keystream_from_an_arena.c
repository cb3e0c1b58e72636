// expect: secret-leak
// Keys lie at any offset, and the one that wraps may be empty.
#include "../stream.h"

static uint8_t arena[128];
SPLIT_ENTRY void fill(ANY uint8_t at) { entropy(arena + at % 97, 32); }
SPLIT_ENTRY void wrap(WRAPPED, ANY uint8_t at, ANY uint8_t by)
{
	encrypt(out, arena + at % 97, arena + by % 97, 1);
}
