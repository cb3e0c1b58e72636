/* Compression to 10 bits that divides a secret by q. */
#include "control.h"

SPLIT_ENTRY void kyberslash2(RESULT uint16_t compressed[N],
			     SECRET const uint16_t u[N])
{
	for (size_t i = 0; i < N; i++)
		compressed[i] = (((uint32_t)u[i] << 10) + Q / 2) / Q & 1023;
}
