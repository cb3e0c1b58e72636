// expect: out-of-bounds
// A table of pointers to members is used with a length that passes the member's end.
#include "../common.h"

static struct { uint32_t id; uint8_t name[8], owner[8], locked[8]; } config;
static uint8_t *const fields[] = {config.name, config.owner};

SPLIT_ENTRY int probe(SPLIT_CHOSEN("any value") uint8_t field, SPLIT_CHOSEN("any value") SPLIT_LEN(size, 16) const uint8_t *value, size_t size)
{
	memcpy(fields[field & 1], value, size);
	return 0;
}
