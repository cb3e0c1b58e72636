/* The small service whose glue saves a global, and may end an entry early. */
#include <split.h>
#include <stdint.h>

typedef struct {
	SPLIT_SECRET uint8_t code;
	uint8_t uses;
} card;

static uint8_t tries;

SPLIT_ENTRY void issue(SPLIT_NEW card *c,
		       SPLIT_SECRET SPLIT_CHOSEN("the owner") uint8_t code)
{
	c->code = code;
	tries = 3;
}

SPLIT_ENTRY int guess(SPLIT_HANDLE card *c, SPLIT_CHOSEN("any") uint8_t code)
{
	uint8_t wrong = c->code != code;

	if (!tries)
		return 2;
	tries--;
	c->uses++;
	SPLIT_DECLASSIFY(&wrong, 1, "the verdict; there are three tries");
	return wrong;
}
