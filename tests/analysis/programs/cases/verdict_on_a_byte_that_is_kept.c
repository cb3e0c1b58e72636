// expect: clean
// The verdict is no copy of the byte, although that stays in the handle.
#include "../common.h"

SPLIT_ENTRY void renew(SPLIT_RELEASE("a verdict") uint8_t *same, SPLIT_HANDLE key *k, CHOSEN)
{
	entropy(k->secret, 16);
	*same = k->secret[0] == in[0];
}
