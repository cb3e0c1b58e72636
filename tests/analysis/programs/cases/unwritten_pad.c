// expect: secret-leak
// The key is masked with a pad that nothing has filled.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY void get(TAG, KEY)
{
	uint8_t pad[16];
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ pad[i];
}
