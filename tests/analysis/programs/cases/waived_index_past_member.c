// expect: secret-leak
// A true waiver indexes a struct from its first array.
#include "../common.h"
#include <stdlib.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t name[4], secret[12]; } item;
SPLIT_ENTRY void f(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k, ANY uint8_t i)
{
	item it = {0};
	memcpy(it.secret, k->secret, 12);
	const uint8_t *bytes = it.name;
	SPLIT_BOUNDS_OK("the struct has 16 bytes")
	out[0] = bytes[i & 15];
}
