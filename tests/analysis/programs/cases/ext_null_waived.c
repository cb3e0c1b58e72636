// expect: clean
// A pointer that an external takes as optional is waived.
#include "../common.h"

void digest(uint8_t *out, const uint8_t *salt);

SPLIT_ENTRY void get(OUT)
{
	SPLIT_BOUNDS_OK("the salt is optional")
	digest(out, NULL);
}
