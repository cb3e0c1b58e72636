/* It compiles only with SHIFT from CPPFLAGS. */
#include <stdint.h>

#ifdef __clang_analyzer__
#define SHIFT 1
#endif

void halve(uint8_t out[1], const uint8_t in[1]);

void halve(uint8_t out[1], const uint8_t in[1])
{
	out[0] = in[0] >> SHIFT;
}
