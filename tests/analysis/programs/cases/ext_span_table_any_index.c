// expect: clean
// One row of a constant table of spans is picked by the host.
#include "../common.h"
typedef struct {
	const char *text;
	size_t len;
} label;
static const label labels[2] = {{"key", 3}, {"finished", 8}};
void hash(const label *s, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	hash(&labels[in[0] & 1], out);
}
