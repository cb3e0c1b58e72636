// expect: clean
// A table has an external function and a block size.
#include "../common.h"
void block(uint8_t *p);
typedef struct {
	void (*fn)(uint8_t *);
	size_t block_size;
} cipher;
void run(const cipher *c, uint8_t *out);
SPLIT_ENTRY void f(OUT)
{
	cipher c = {block, 16};
	run(&c, out);
}
