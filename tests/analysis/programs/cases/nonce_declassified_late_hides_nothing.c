// expect: secret-leak
// The only mask is made public after its use.
#include "../stream.h"

SPLIT_ENTRY void wrap(WRAPPED, SPLIT_OUT uint8_t shown[16], KEY)
{
	entropy(shown, 16);
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ shown[i];
	SPLIT_DECLASSIFY(shown, 16, "a nonce");
}
