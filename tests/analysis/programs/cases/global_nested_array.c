// expect: out-of-bounds
// An array at the start of a global's second member is overrun.
#include "../common.h"

static struct {
	uint32_t version;
	struct {
		uint8_t name[8];
		uint8_t locked[8];
	} user;
} state;
SPLIT_ENTRY void set(CHOSEN)
{
	memcpy(state.user.name, in, 16);
}
