// expect: clean
// A key that may be unset gives away no other.
#include "../stream.h"

static uint8_t kek[32];
SPLIT_ENTRY void unlock(void)
{
	entropy(kek, 32);
}
SPLIT_ENTRY void seal(TAG, CHOSEN)
{
	encrypt(out, in, kek, 1);
}
