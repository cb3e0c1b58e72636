// expect: secret-leak
// The host guesses one byte of the pointer that an external wrote.
#include "../common.h"

struct engine;
typedef struct {
	struct engine *engine;
	uint32_t version;
} device;

void attach(device *d);
uint32_t query(const device *d);
uint32_t ask(struct engine *e);

SPLIT_ENTRY void open_device(SPLIT_NEW device *d)
{
	attach(d);
}

SPLIT_ENTRY int get(SPLIT_HANDLE const device *d, uint8_t guess)
{
	return ((const uint8_t *)&d->engine)[2] == guess;
}
