// expect: out-of-bounds
// A copy into a struct's first member overruns it and clears the lock.
#include "../common.h"

typedef struct {
	uint32_t counter;
	uint32_t locked;
} state;

SPLIT_ENTRY void start(SPLIT_NEW state *s)
{
	s->locked = 1;
}

SPLIT_ENTRY void set_counter(SPLIT_HANDLE state *s, CHOSEN)
{
	memcpy(&s->counter, in, sizeof(uint64_t));
}
