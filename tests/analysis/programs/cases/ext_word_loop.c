// expect: secret-leak
// What an external wrote is copied word by word into an object with a pointer.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY void get(OUT)
{
	uint8_t bytes[16];
	device d;

	describe(bytes);
	for (size_t i = 0; i < sizeof d; i++)
		((uint8_t *)&d)[i] = bytes[i];
	memcpy(out, &d, sizeof d);
}
