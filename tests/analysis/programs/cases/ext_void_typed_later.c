// expect: secret-leak
// The bytes get a type with a pointer after an external has written them.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY uint64_t get(void)
{
	uint64_t words[2];

	describe(words);
	const device *d = (const device *)words;

	return (uintptr_t)d->registers;
}
