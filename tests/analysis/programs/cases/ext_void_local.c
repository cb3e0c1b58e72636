// expect: secret-leak
// An external writes a pointer behind `void *`, which a helper has passed on.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

static void ask(void *into)
{
	describe(into);
}

SPLIT_ENTRY void get(OUT)
{
	device d;

	ask(&d);
	memcpy(out, &d, 16);
}
