// expect: clean
// The copy fills the member exactly, at any offset of a large buffer.
#include <split.h>
#include <stdint.h>
#include <string.h>

struct header {
	uint8_t name[8], role[4];
};
static uint8_t store[2048];
SPLIT_ENTRY int rename_at(SPLIT_CHOSEN("any value") uint16_t at,
			  SPLIT_CHOSEN("any value") const uint8_t name[12])
{
	if (at > sizeof store - sizeof(struct header))
		return 1;
	memcpy(((struct header *)(store + at))->name, name, 8);
	return 0;
}
