// expect: out-of-bounds
// A global's first array is overrun through a macro that takes its address.
#include "../common.h"
static struct {
	uint8_t name[16];
	uint8_t admin[16];
} g;
#define STATE (&g)
SPLIT_ENTRY void f(CHOSEN)
{
	memset(STATE->name, in[1], in[0] & 31);
}
