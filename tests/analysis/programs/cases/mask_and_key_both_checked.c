// expect: clean
// Only the path on which both were drawn goes on.
#include "../stream.h"

static int draw(uint8_t *to, uint8_t id)
{
	if (id > 3)
		return -1;
	entropy(to, 16);
	return 0;
}
SPLIT_ENTRY void wrap(WRAPPED, ANY uint8_t id, ANY uint8_t other)
{
	SPLIT_SECRET uint8_t a[16] = {0};
	uint8_t b[16] = {0};
	if (draw(a, id) || draw(b, other))
		return;
	for (int i = 0; i < 16; i++)
		out[i] = a[i] + b[i];
}
