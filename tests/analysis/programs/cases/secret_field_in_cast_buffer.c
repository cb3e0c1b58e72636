// expect: secret-leak
// A record with a SPLIT_SECRET field is laid over a local buffer and copied out
// whole.
#include "../common.h"

typedef struct {
	uint8_t name[8];
	SPLIT_SECRET uint8_t pin[8];
} user;

static const uint8_t factory[16] = "admin\0\0\0"
				   "31415926";

SPLIT_ENTRY void get(OUT)
{
	uint8_t room[sizeof(user)];
	user *u = (user *)room;

	memcpy(u, factory, sizeof *u);
	memcpy(out, u, sizeof *u);
}
