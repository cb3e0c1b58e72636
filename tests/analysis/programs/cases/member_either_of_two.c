// expect: clean
// The pointer is to the same member of one of two elements, in an array too large to take apart.
#include <split.h>
#include <stdint.h>

static struct {
	uint8_t name[8];
	uint32_t uses;
} table[1500];

SPLIT_ENTRY uint8_t last_letter(uint16_t i, uint16_t j, uint8_t first)
{
	if (i >= 1500 || j >= 1500)
		return 0;
	const uint8_t *name = first ? table[i].name : table[j].name;
	return name[7];
}
