// expect: secret-leak
// An external writes a pointer behind `void *` into a handle, and a later call
// shows it.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY void attach(SPLIT_NEW device *d)
{
	describe(d);
}

SPLIT_ENTRY uint64_t get(SPLIT_HANDLE const device *d)
{
	return (uintptr_t)d->registers;
}
