// expect: secret-leak
// An element at an unknown index has a SPLIT_SECRET field, and is copied out
// whole.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint8_t name[8];
	SPLIT_SECRET uint8_t pin[8];
} user;

SPLIT_ENTRY int get(OUT, SPLIT_CHOSEN("any user") uint8_t which)
{
	user *all = calloc(4, sizeof *all);

	if (!all)
		return 1;
	memcpy(&all[1 + (which & 1)], "admin...31415926", sizeof *all);
	memcpy(out, (uint8_t *)all + 32, 16);
	free(all);
	return 0;
}
