// expect: secret-leak
// An external copies unwritten bytes through a vector to an output.
#include "../common.h"

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void gather(uint8_t *out, const span *parts);

SPLIT_ENTRY void get(OUT)
{
	uint8_t header[16];
	span part = {header, sizeof header};

	gather(out, &part);
}
