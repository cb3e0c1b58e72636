// expect: secret-leak
// What the host can observe includes all that its pointers lead to.
#include "../common.h"

typedef struct {
	const uint8_t *bytes;
	size_t size;
} part;

void send(const part *parts);

SPLIT_ENTRY void get(KEY, CHOSEN)
{
	const part parts[2] = {{in, 16}, {k->secret, 16}};

	send(parts);
}
