// expect: clean
// No session is made of a parent that has no key.
#include "../stream.h"

typedef struct {
	uint8_t mask[16];
	int ready;
} parent;
typedef struct {
	uint8_t mask[16];
} session;

SPLIT_ENTRY void adopt(SPLIT_NEW parent *p) { memset(p, 0, sizeof(*p)); }
SPLIT_ENTRY void unlock(SPLIT_HANDLE parent *p)
{
	entropy(p->mask, 16);
	p->ready = 1;
}
SPLIT_ENTRY int start(SPLIT_NEW session *s, SPLIT_HANDLE const parent *p)
{
	if (!p->ready)
		return 1;
	memcpy(s->mask, p->mask, 16);
	return 0;
}
SPLIT_ENTRY void wrap(WRAPPED, KEY, SPLIT_HANDLE const session *s)
{
	for (int i = 0; i < 16; i++)
		out[i] = k->secret[i] ^ s->mask[i];
}
