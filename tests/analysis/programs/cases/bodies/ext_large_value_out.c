#include <stdint.h>
#include <string.h>

typedef struct {
	uint8_t b[48];
} key;

void hex(uint8_t *out, key copy)
{
	memcpy(out, copy.b + 16, 16);
}
