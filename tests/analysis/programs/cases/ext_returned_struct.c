// expect: secret-leak
// An external that returns a large struct shifts its contract's parameters.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t b[32];
} block;

block digest(uint8_t *trace, const uint8_t *data);

SPLIT_ENTRY void get(OUT, KEY)
{
	uint8_t t[16] = {0};
	digest(t, k->secret);
	memcpy(out, t, 16);
}
