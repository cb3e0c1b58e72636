// expect: secret-leak
// The key is masked with fresh heap, which is zero.
#include "../common.h"
#include <stdlib.h>

SPLIT_ENTRY int get(TAG, KEY)
{
	uint8_t *pad = malloc(16);
	if (!pad)
		return 1;
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ pad[i];
	free(pad);
	return 0;
}
