#include <stdint.h>
#include <string.h>

typedef struct {
	uint8_t b[32];
} block;

block digest(uint8_t *trace, const uint8_t *data)
{
	block r = {{0}};
	memcpy(trace, data, 16);
	return r;
}
