// expect: secret-leak
// The key's address is printed in hexadecimal through a table.
#include "../common.h"

SPLIT_ENTRY void probe(SPLIT_OUT char out[16], SPLIT_HANDLE const key *k)
{
	for (int i = 0; i < 16; i++)
		out[i] = "0123456789abcdef"[(uintptr_t)k >> 4 * i & 15];
}
