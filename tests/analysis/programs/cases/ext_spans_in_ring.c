// expect: clean
// Parts that lead back to the first are each checked once.
#include "../common.h"

typedef struct part {
	const uint8_t *data;
	size_t data_len;
	const struct part *next;
} part;
void ctl(const part *p, uint8_t *out);
SPLIT_ENTRY void f(OUT, CHOSEN)
{
	part p[6];
	for (int i = 0; i < 6; i++)
		p[i] = (part){in, 11 + i, &p[(i + 1) % 6]};
	ctl(p, out);
}