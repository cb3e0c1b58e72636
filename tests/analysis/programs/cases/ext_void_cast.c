// expect: secret-leak
// What an external wrote is read as a pointer, though no variable has that
// type.
#include "../common.h"

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY uint64_t get(void)
{
	uint64_t words[2];

	describe(words);
	return (uintptr_t)((const device *)words)->registers;
}
