// expect: secret-leak
// A large struct passed by value to an external loses its labels.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t b[32];
} block;

uint64_t fold(block b);

SPLIT_ENTRY uint64_t get(KEY)
{
	block b = {{0}};
	memcpy(b.b, k->secret, 16);
	return fold(b);
}
