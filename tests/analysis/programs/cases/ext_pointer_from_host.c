// expect: unsupported
// The host's untrusted bytes become the pointer and length that an external
// follows.
#include "../common.h"
typedef struct {
	const uint8_t *p;
	size_t len;
} sp;
void hash(const sp *s, uint8_t *out);
SPLIT_ENTRY void f(OUT, UNTRUSTED)
{
	sp s;
	memcpy(&s, in, sizeof s);
	hash(&s, out);
}
