// expect: secret-leak
// A true waiver fills two adjacent members with the key, and the second is sent out.
#include "../common.h"
#include <stdlib.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t head[4], tail[12]; } item;
SPLIT_ENTRY void f(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k, ANY uint8_t n)
{
	item it = {0};
	if (n > 16)
		return;
	SPLIT_BOUNDS_OK("the struct has 16 bytes")
	memcpy(it.head, k->secret, n);
	memcpy(out, it.tail, 12);
}
