/* Bytes as hexadecimal text. Either direction may carry a key. */
#ifndef HEX_H
#define HEX_H

#include "../common/cli/files.h"

/*
 * Returns the size, which is 1 to `room`, or ends the program and says what is
 * wrong with `name`. The text is UTF-8, in which blanks, colons, commas, 0x and
 * # comments are passed over.
 */
size_t from_hex(uint8_t *data, size_t room, const char *name,
		struct bytes text);

/* `text` has room for twice the size, and a terminator. Returns it. */
char *to_hex(char *text, const uint8_t *data, size_t size);

#endif
