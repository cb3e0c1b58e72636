#include <stdint.h>
#include <string.h>

typedef struct {
	uint64_t w[4];
} block;

uint64_t fold(block b)
{
	return b.w[0];
}
