// expect: secret-leak
// Only the member that points to an allocation says that it holds a pointer.
#include "../common.h"
#include <stdlib.h>

typedef struct {
	uint64_t version;
	void *registers;
} device;

void describe(void *into);

SPLIT_ENTRY int get(OUT)
{
	struct {
		int count;
		device *each[2];
	} bus;

	bus.each[1] = malloc(sizeof(device));
	if (!bus.each[1])
		return 1;
	describe(bus.each[1]);
	memcpy(out, bus.each[1], 16);
	free(bus.each[1]);
	return 0;
}
