// expect: secret-leak
// The key is cached by one entry and used by another, which may come first.
#include "../stream.h"

static uint8_t master[32], kek[32];
SPLIT_ENTRY void start(void)
{
	entropy(master, 32);
}
SPLIT_ENTRY void unlock(void)
{
	memcpy(kek, master, 32);
	scramble(kek, 32);
}
SPLIT_ENTRY void wrap(WRAPPED)
{
	encrypt(out, master, kek, 1);
}
