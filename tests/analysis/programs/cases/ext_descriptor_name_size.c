// expect: clean
// A descriptor has a name and a digest size.
#include "../common.h"
typedef struct {
	const char *name;
	size_t digest_size;
} md;
void hash(const md *d, uint8_t *out);
SPLIT_ENTRY void f(OUT)
{
	static const md d = {"sha1", 20};
	hash(&d, out);
}
