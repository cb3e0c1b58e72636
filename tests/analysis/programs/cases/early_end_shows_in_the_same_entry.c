// expect: secret-leak
// A save that fails skips the wipe, and the next call copies the buffer out.
#include "../common.h"

static uint8_t buffer[16];
static uint32_t tries;
SPLIT_ENTRY void check(OUT, KEY)
{
	uint8_t verdict = MIXED == 1;

	tries++;
	memcpy(out, buffer, 16);
	memcpy(buffer, k->secret, 16);
	SPLIT_DECLASSIFY(&verdict, 1, "a verdict");
	memset(buffer, verdict, 16);
}
