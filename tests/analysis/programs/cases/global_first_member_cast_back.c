// expect: clean
// The first member of a global stands for the whole, and in a static's
// initialiser.
#include "../common.h"

typedef struct {
	struct base {
		int count;
	} base;
	uint8_t name[16];
} item;

static item only;

static void name_it(struct base *b, const uint8_t *in)
{
	memcpy(((item *)b)->name, in, 16);
}

SPLIT_ENTRY void set(CHOSEN, OUT)
{
	static struct base *const first = &only.base;

	name_it(&only.base, in);
	name_it(first, in);
	memset(&only, 0, sizeof only);
	memcpy(out, only.name, 16);
}
