#include <stdint.h>
#include <string.h>

typedef struct {
	uint8_t b[32];
} block;

block next(uint8_t *state)
{
	block r = {{0}};
	memset(state, 1, 32);
	return r;
}
