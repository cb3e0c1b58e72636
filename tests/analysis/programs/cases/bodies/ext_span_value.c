#include <stdint.h>
#include <string.h>

typedef struct {
	const uint8_t *base;
	size_t size;
} span;

void gather(uint8_t *out, span v)
{
	memcpy(out, v.base, v.size);
}
