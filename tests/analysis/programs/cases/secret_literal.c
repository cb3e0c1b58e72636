// expect: secret-leak
// A compound literal with a secret field is copied out.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint64_t id;
	SPLIT_SECRET uint64_t k;
} rec;

SPLIT_ENTRY void get(OUT, KEY)
{
	memcpy(out, (&(rec){1, 0x1122334455667788}), 16);
}
