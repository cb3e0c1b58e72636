// expect: secret-leak
// An external writes a pointer behind `void *`, into an element of a global
// array.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

static device all[4];

SPLIT_ENTRY uint64_t get(SPLIT_CHOSEN("any unit") uint8_t unit)
{
	describe(&all[unit & 3]);
	return (uintptr_t)all[unit & 3].registers;
}
