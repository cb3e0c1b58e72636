// expect: out-of-bounds
// A count of words is checked as bytes, so the external reads from a label on
// into the key.
#include "../common.h"
typedef struct {
	const uint32_t *words;
	size_t count;
} sp;
void sum(const sp *s, uint8_t *out);
SPLIT_ENTRY void f(OUT, KEY)
{
	sp s = {(const uint32_t *)k->label, 16};
	sum(&s, out);
}
