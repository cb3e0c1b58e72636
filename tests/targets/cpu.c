/* One entry for each half. The tests plant a read of PSTATE.DIT in look(). */
#include <split.h>
#include <stdint.h>

static uint32_t calls;

SPLIT_ENTRY void look(SPLIT_OUT uint32_t *seen)
{
	*seen = ++calls;
}

SPLIT_ENTRY void twice(SPLIT_OUT uint32_t *out, uint32_t in)
{
	*out = 2 * in;
}
