// expect: clean
// The members beside a pointer that an external writes behind `void *` are
// data.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY uint64_t get(OUT)
{
	struct {
		device d;
		uint8_t serial[16];
	} unit;

	describe(&unit.d);
	describe(unit.serial);
	memcpy(out, unit.serial, 16);
	return unit.d.registers ? unit.d.version : 0;
}
