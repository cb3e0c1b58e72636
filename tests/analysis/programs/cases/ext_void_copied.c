// expect: secret-leak
// What an external wrote is copied into an object with a pointer.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY void get(SPLIT_OUT uint8_t out[16])
{
	uint8_t bytes[16];
	device d;

	describe(bytes);
	memcpy(&d, bytes, sizeof d);
	memcpy(out, &d, sizeof d);
}
