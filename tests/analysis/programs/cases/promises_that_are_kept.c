// expect: clean
// Tables, locals and structs by value are within what each declares.
#include "../common.h"

typedef struct {
	uint64_t words[4];
} wide;
static const uint8_t table[4] = {1, 2, 4, 8};

__attribute__((const)) static wide doubled(wide value)
{
	value.words[0] *= table[1];
	return value;
}
__attribute__((pure)) static uint8_t sum(const uint8_t *bytes)
{
	uint8_t total = 0;

	for (int i = 0; i < 16; i++)
		total += bytes[i];
	return total;
}
static void add(uint8_t *restrict to, const uint8_t *restrict one, const uint8_t *restrict other)
{
	for (int i = 0; i < 8; i++)
		to[i] = one[i] + other[i];
}
SPLIT_ENTRY void get(OUT, CHOSEN)
{
	wide start = {{sum(in)}};
	wide value = doubled(start);

	memcpy(out, &value, 16);
	add(out, out + 8, out + 8);
}
