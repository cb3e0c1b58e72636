// expect: clean
// An arena gives out a node and then a buffer, which an external fills.
#include "../common.h"

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void digest(uint8_t *into, const uint8_t *data);

SPLIT_ENTRY void get(OUT, CHOSEN)
{
	_Alignas(8) uint8_t arena[64];
	span *head = (span *)arena;
	uint8_t *body = arena + sizeof *head;

	digest(body, in);
	*head = (span){body, 16};
	memcpy(out, head->base, head->size);
}
