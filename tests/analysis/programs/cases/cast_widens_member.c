// expect: out-of-bounds
// A buffer of four bytes is cast to a header of eight, which overwrites the next member.
#include "../common.h"

struct header { uint32_t type, length; };
typedef struct { uint32_t id; uint8_t buffer[4]; uint32_t locked; } slot;
SPLIT_ENTRY void slot_new(SPLIT_NEW slot *s) { s->locked = 1; }

SPLIT_ENTRY void probe(SPLIT_HANDLE slot *s, SPLIT_CHOSEN("any value") uint32_t length)
{
	struct header *h = (struct header *)s->buffer;
	h->type = 1;
	h->length = length;
}
