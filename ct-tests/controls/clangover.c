/* Message encoding with a mask, which Clang turns into a branch on x86-64. */
#include "control.h"

SPLIT_ENTRY void clangover(RESULT int16_t encoded[N],
			   SECRET const uint8_t message[N / 8])
{
	for (unsigned i = 0; i < N / 8; i++) {
		for (unsigned j = 0; j < 8; j++) {
			int16_t mask = (int16_t)(0 - (message[i] >> j & 1));

			encoded[8 * i + j] = (int16_t)(mask & (Q + 1) / 2);
		}
	}
	/* The encoding alone is a plain copy, which may not be released. */
	for (unsigned i = 0; i < N; i++)
		encoded[i] ^= encoded[(i + 8) % N];
}
