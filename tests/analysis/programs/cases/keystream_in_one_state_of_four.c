// expect: clean
// Only in the state OPEN is there a key, and only then is it used.
#include "../stream.h"

static uint8_t kek[32];
static enum { NEW, CLOSED, OPEN, RETIRED } state;
SPLIT_ENTRY void open_up(void)
{
	if (state != CLOSED)
		return;
	entropy(kek, 32);
	state = OPEN;
}
SPLIT_ENTRY void close_down(ANY uint8_t forever)
{
	memset(kek, 0, 32);
	state = forever || state == RETIRED ? RETIRED : CLOSED;
}
SPLIT_ENTRY int wrap(WRAPPED, KEY)
{
	if (state != OPEN)
		return -1;
	encrypt(out, k->secret, kek, 1);
	return 0;
}
