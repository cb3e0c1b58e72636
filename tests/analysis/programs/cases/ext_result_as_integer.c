// expect: secret-leak
// The pointer that an external returns is handed out.
#include "../common.h"

void *find(const uint8_t *name);

SPLIT_ENTRY uint64_t get(KEY)
{
	return (uintptr_t)find(k->label) >> 12;
}
