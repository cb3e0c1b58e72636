/* A counter and a lock that old files must not undo. */
#include <split.h>
#include <stdint.h>

static uint32_t count;
static uint32_t locked;

SPLIT_ENTRY void bump(void)
{
	count++;
}

SPLIT_ENTRY void lock(void)
{
	locked = 1;
}

SPLIT_ENTRY void look(SPLIT_OUT uint32_t state[2])
{
	state[0] = count;
	state[1] = locked;
}
