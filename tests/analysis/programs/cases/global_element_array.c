// expect: out-of-bounds
// An array at the start of an element of a global table is overrun.
#include "../common.h"

static struct {
	uint8_t name[8];
	uint8_t locked[8];
} users[4];
SPLIT_ENTRY void set(CHOSEN)
{
	memcpy(users[2].name, in, 16);
}
