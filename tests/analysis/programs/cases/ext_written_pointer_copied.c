// expect: secret-leak
// The pointer that an external wrote is copied out in a later call.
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

SPLIT_ENTRY void get(SPLIT_OUT uint8_t out[4], SPLIT_HANDLE const device *d)
{
	memcpy(out, &d->engine, 4);
}
