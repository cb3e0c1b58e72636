// expect: clean
// The pointer that an external wrote is tested for null, and handed back.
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

SPLIT_ENTRY uint32_t get(SPLIT_HANDLE const device *d)
{
	if (!d->engine)
		return 0;
	return d->version + query(d) + ask(d->engine);
}
