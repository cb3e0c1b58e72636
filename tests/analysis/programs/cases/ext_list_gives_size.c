// expect: clean
// A number lies between the pointers of a list of variable length.
#include "../common.h"

typedef struct {
	const uint8_t *bytes;
	size_t size;
} part;

void list(part *parts, size_t count);

SPLIT_ENTRY uint64_t get(SPLIT_CHOSEN("any count") uint32_t count)
{
	part parts[4] = {0};

	if (count < 1 || count > 4)
		return 0;
	list(parts, count);
	return parts[0].size;
}
