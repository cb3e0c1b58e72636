#include <stdint.h>
#include <string.h>

typedef struct {
	uint8_t b[32];
} block;

block hash(const uint8_t *p)
{
	block r = {{0}};
	memcpy(r.b, p, 16);
	return r;
}
