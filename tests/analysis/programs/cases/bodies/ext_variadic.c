#include <stdint.h>
#include <string.h>
#include <stdarg.h>

int format(uint8_t *out, const char *text, ...)
{
	va_list a;
	va_start(a, text);
	memcpy(out, va_arg(a, const uint8_t *), 16);
	va_end(a);
	return 0;
}
