// expect: unsupported
// The compiler drops a pure call whose result is not used.
#include "../common.h"

__attribute__((pure)) static int wipe(uint8_t *bytes) { return !memset(bytes, 0, 16); }
SPLIT_ENTRY void get(OUT, KEY)
{
	memcpy(out, k->secret, 16);
	wipe(out);
}
