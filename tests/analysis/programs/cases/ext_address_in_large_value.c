// expect: secret-leak
// An address is in a struct that is too large for registers.
#include "../common.h"

typedef struct {
	uint64_t words[12];
} block;

void dump(uint8_t *out, block one);

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	dump(out, (block){{1, (uintptr_t)in}});
}
