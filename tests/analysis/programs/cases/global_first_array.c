// expect: out-of-bounds
// The first member of a global is overrun.
#include "../common.h"

static struct {
	uint8_t name[8];
	uint8_t locked[8];
} state;

SPLIT_ENTRY void set(CHOSEN)
{
	memcpy(state.name, in, 9);
}
