// expect: secret-leak
// A word that an external wrote is cast and assigned to a pointer.
#include "../common.h"

void describe(void *into);

SPLIT_ENTRY uint64_t get(void)
{
	uint64_t words[2];

	describe(words);
	void *registers = (void *)(uintptr_t)words[1];

	return (uintptr_t)registers;
}
