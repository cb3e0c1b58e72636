/* A comparison of ciphertexts that stops at the first difference. */
#include "control.h"

#define CIPHERTEXT_BYTES 1088

/* `pair` is the re-encryption, then the ciphertext that was received. */
SPLIT_ENTRY void early_exit(RESULT uint8_t differ[1],
			    SECRET const uint8_t pair[2 * CIPHERTEXT_BYTES])
{
	size_t i = 0;

	while (i < CIPHERTEXT_BYTES && pair[i] == pair[CIPHERTEXT_BYTES + i])
		i++;
	differ[0] = i < CIPHERTEXT_BYTES;
}
