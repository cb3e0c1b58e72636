// expect: secret-leak
// GCC stores only the fields of the member that the constant has.
#include "../common.h"

typedef union {
	struct {
		uint8_t state;
		uint64_t id;
	} own;
	uint8_t key[16];
} slot;
static const slot empty = {.own = {0xff, 0}};
static slot current;

SPLIT_ENTRY void once(OUT)
{
	entropy(current.key, 16);
	current = empty;
	memcpy(out, &current, 16);
}
