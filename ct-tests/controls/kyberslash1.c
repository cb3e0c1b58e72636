/* Message decoding that divides a secret by q. */
#include "control.h"

SPLIT_ENTRY void kyberslash1(RESULT uint8_t message[N / 8],
			     SECRET const uint16_t t[N])
{
	for (size_t i = 0; i < N / 8; i++) {
		int bits = 0;

		for (size_t j = 0; j < 8; j++)
			bits |= ((2 * t[8 * i + j] + Q / 2) / Q & 1) << j;
		message[i] = (uint8_t)bits;
	}
}
