// expect: out-of-bounds
// The byte after the zero may be past the array.
#include <split.h>
#include <stdint.h>
#include <string.h>

#include <ctype.h>
SPLIT_ENTRY size_t trimmed(SPLIT_IN const char in[32])
{
	char b[33], *s = b;
	memcpy(b, in, 32);
	b[32] = 0;
	while (isspace((uint8_t)*s))
		s++;
	size_t n = strlen(s);
	while (n && isspace((uint8_t)s[n + 1]))
		n--;
	return n;
}
