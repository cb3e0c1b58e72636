/* What the optimiser hides: the bounds of a local's members, and a switch. */
#include <split.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	const uint8_t *table;
	size_t size;
	uint8_t bytes[300];
} writer;

static const uint8_t squares[256] = {0, 1, 4, 9};

SPLIT_RANDOM void draw(uint8_t *out, size_t size);

__attribute__((noinline)) static void put(writer *to, uint8_t byte)
{
	if (to->size < sizeof(to->bytes))
		to->bytes[to->size++] = byte;
}

SPLIT_ENTRY void gather(SPLIT_RELEASE("a test") uint8_t out[2],
			SPLIT_CHOSEN("a test") uint8_t start)
{
	writer all = {.table = squares, .size = start};
	uint8_t secret = 0;

	draw(&secret, 1);
	put(&all, secret);
	put(&all, secret);
	out[0] = all.table[all.size & 0xff];
	out[1] = all.table[all.bytes[1]]; /* secret-index */
}

static const char *name_of(uint8_t number)
{
	switch (number) {
	case 0:
		return "zero";
	case 1:
		return "one";
	case 2:
		return "two";
	case 3:
		return "three";
	default:
		return "many";
	}
}

SPLIT_ENTRY char letter(uint8_t number, uint8_t index)
{
	return name_of(number)[index % 3];
}

__attribute__((noinline)) static void poke(uint8_t *to, size_t i, uint8_t byte)
{
	to[i] = byte;
}

/* These writes start outside the array, and so may reach any member. */
SPLIT_ENTRY void overwrite(SPLIT_RELEASE("a test") uint8_t out[2],
			   SPLIT_CHOSEN("a test") uint8_t size)
{
	struct {
		uint32_t number;
		uint8_t bytes[60];
	} poked = {0}, copied = {0};
	uint8_t secret[64] = {0};

	draw(secret, sizeof(secret));
	poke((uint8_t *)&poked, size & 63, secret[0]);
	__builtin_memcpy(&copied, secret, size & 63);
	out[0] = squares[poked.number & 0xff];	/* secret-index */
	out[1] = squares[copied.number & 0xff]; /* secret-index */
}
