// expect: clean
// Looks a name up in a table that ends with null.
#include "../common.h"

static const char *const names[] = {"aes", "hmac", "mlkem", NULL};
SPLIT_ENTRY uint32_t lookup(CHOSEN)
{
	char text[17];
	memcpy(text, in, 16);
	text[16] = 0;
	uint32_t i = 0;
	while (names[i] && strcmp(names[i], text))
		i++;
	return i;
}
