// expect: unsupported
// A pointer that one path never sets is followed by an external.
#include "../common.h"
typedef struct {
	const uint8_t *p;
	size_t len;
} sp;
void hash(const sp *s, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	sp s;
	s.len = 16;
	hash(&s, out);
}
