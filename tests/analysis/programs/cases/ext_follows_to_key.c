// expect: secret-leak
// An external reads a pointer to the key.
#include "../common.h"

typedef struct {
	const uint8_t *base;
} view;

void gather(uint8_t *out, const view *v);

SPLIT_ENTRY void get(OUT, KEY)
{
	view v = {k->secret};
	gather(out, &v);
}
