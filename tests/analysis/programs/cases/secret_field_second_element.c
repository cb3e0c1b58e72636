// expect: secret-leak
// The SPLIT_SECRET field of an allocation's second element is copied out with
// its struct.
#include "../common.h"

#include <stdlib.h>

typedef struct {
	uint8_t name[8];
	SPLIT_SECRET uint8_t pin[8];
} user;

static const uint8_t factory[16] = "admin\0\0\0"
				   "31415926";

SPLIT_ENTRY int get(OUT)
{
	user *all = calloc(2, sizeof *all);

	if (!all)
		return 1;
	memcpy(&all[1], factory, sizeof *all);
	memcpy(out, &all[1], sizeof *all);
	free(all);
	return 0;
}
