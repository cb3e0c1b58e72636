/* The small service whose glue saves a global, and may end an entry early. */
#include <split.h>
#include <stdint.h>

typedef struct {
	SPLIT_SECRET uint8_t low, high;
	uint8_t uses;
} card;

static uint8_t tries;

SPLIT_ENTRY void issue(SPLIT_NEW card *c,
		       SPLIT_SECRET SPLIT_CHOSEN("the owner") uint16_t code)
{
	c->low = (uint8_t)code;
	c->high = (uint8_t)(code >> 8);
	tries = 3;
}

SPLIT_ENTRY int guess(SPLIT_HANDLE card *c, SPLIT_CHOSEN("any") uint16_t code)
{
	uint8_t bits = (uint8_t)((c->low ^ code) | (c->high ^ code >> 8));
	uint8_t wrong = (uint8_t)((bits + 255) >> 8);

	if (!tries)
		return 2;
	tries--;
	c->uses++;
	SPLIT_DECLASSIFY(&wrong, 1, "the verdict; there are three tries");
	return wrong;
}
