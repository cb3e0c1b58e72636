// expect: secret-leak
// A helper returns what an external wrote as a small struct with a pointer.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

static uint64_t address_of(device d)
{
	return (uintptr_t)d.registers;
}

SPLIT_ENTRY uint64_t get(void)
{
	uint64_t words[2];

	describe(words);
	return address_of(*(const device *)words);
}
