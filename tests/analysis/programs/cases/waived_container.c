// expect: secret-leak
// A true waiver steps from a member back to its struct.
#include "../common.h"
#include <stdlib.h>
#define ANY SPLIT_CHOSEN("any")
typedef struct { uint8_t secret[16]; uint8_t link[8]; } item;
SPLIT_ENTRY void f(SPLIT_OUT uint8_t out[16], SPLIT_HANDLE const key *k)
{
	item it = {0};
	memcpy(it.secret, k->secret, 16);
	const uint8_t *whole = it.link - offsetof(item, link);
	SPLIT_BOUNDS_OK("link is always inside an item")
	memcpy(out, whole, 16);
}
