// expect: out-of-bounds
// A copy into a leading header overruns it by the host's length.
#include "../common.h"

typedef struct {
	struct {
		uint16_t type, size;
	} header;
	uint32_t locked;
	uint8_t pad[8];
} state;
SPLIT_ENTRY void start(SPLIT_NEW state *s)
{
	s->locked = 1;
}
SPLIT_ENTRY void set(SPLIT_HANDLE state *s,
		     SPLIT_CHOSEN("any header") SPLIT_LEN(n, 16)
			     const uint8_t *in,
		     size_t n)
{
	memcpy(&s->header, in, n);
}
