// expect: secret-leak
// The status of a test for wrapping lets the host search for a buffer's
// address.
#include "../common.h"

SPLIT_ENTRY int read_label(OUT, KEY, size_t size)
{
	const uintptr_t start = (uintptr_t)k->label;

	if (start + size < start)
		return 1;
	if (size > 16)
		return 2;
	memcpy(out, k->label, size);
	return 0;
}
