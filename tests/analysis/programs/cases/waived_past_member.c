// expect: secret-leak
// A true waiver copies a whole struct from its first array.
#include "../common.h"
#include <stdlib.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t name[4], secret[12]; } item;
SPLIT_ENTRY void f(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k)
{
	item it = {0};
	memcpy(it.secret, k->secret, 12);
	SPLIT_BOUNDS_OK("the struct has 16 bytes")
	memcpy(out, it.name, 16);
}
