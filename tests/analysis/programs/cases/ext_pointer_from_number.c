// expect: unsupported
// A number from the host is passed to an external as a context.
#include "../common.h"
struct dev;
void use(struct dev *d, uint8_t *out);
SPLIT_ENTRY void f(OUT, SPLIT_CHOSEN("any") uint64_t id)
{
	use((struct dev *)(uintptr_t)id, out);
}
