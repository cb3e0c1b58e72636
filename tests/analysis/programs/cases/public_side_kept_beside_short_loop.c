// expect: clean
// `shown` gets only public bytes. The entry that needs label guards is not the
// one with the label finding.
#include "../common.h"

static uint8_t shown[16];
SPLIT_ENTRY void set(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k,
		     SPLIT_CHOSEN("any value") uint8_t mode,
		     SPLIT_CHOSEN("any value") uint8_t m)
{
	uint8_t t[16];
	int s = 1;
	if (mode)
		memcpy(t, k->secret, 16);
	else
		memset(t, 7, 16);
	if (!mode)
		memcpy(shown, t, 16);
	for (int i = 0; i < (m & 3); i++)
		s *= 2;
	out[s] = 1;
}
SPLIT_ENTRY void get(SPLIT_OUT uint8_t out[16])
{
	memcpy(out, shown, 16);
}
