// expect: clean
// A digest is copied to the bytes of a tagged union that also has a pointer.
#include "../common.h"

typedef struct {
	int is_inline;
	union {
		uint8_t bytes[16];
		const uint8_t *elsewhere;
	} as;
} value;

void digest(uint8_t *into, const uint8_t *data);

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	uint8_t sum[16];
	value v = {1, {{0}}};

	digest(sum, in);
	memcpy(v.as.bytes, sum, 16);
	memcpy(out, v.as.bytes, 16);
}
