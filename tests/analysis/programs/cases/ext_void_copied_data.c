// expect: clean
// The data beside the pointer stays data through a copy.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY uint64_t get(void)
{
	uint8_t bytes[16];
	device d;

	describe(bytes);
	memcpy(&d, bytes, sizeof d);
	return d.registers ? d.version : 0;
}
