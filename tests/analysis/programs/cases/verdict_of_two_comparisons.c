// expect: clean
// Two verdicts on one byte still give one bit.
#include "../common.h"

SPLIT_ENTRY void check(SPLIT_RELEASE("a verdict") uint8_t *wrong, KEY)
{
	*wrong = (k->secret[0] < '0') | (k->secret[0] > '9');
}
