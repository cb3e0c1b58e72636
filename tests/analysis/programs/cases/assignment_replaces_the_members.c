// expect: clean
// Only the padding may keep the key.
#include "../common.h"

typedef struct {
	uint8_t state;
	uint64_t id;
} record;
static const record empty = {0xff, 0};

static union {
	uint8_t key[16];
	record own;
} slot;
SPLIT_ENTRY void once(OUT)
{
	entropy(slot.key, 16);
	slot.own = empty;
	out[0] = slot.own.state;
	memcpy(out + 8, &slot.own.id, 8);
}
