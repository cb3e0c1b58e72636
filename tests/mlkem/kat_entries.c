/* For kat.split only: encapsulation with the host's randomness. */
#include "../../src/mlkem/mlkem.h"

SPLIT_ENTRY void encaps_with(SPLIT_RELEASE("a test") mlkem_secret *secret,
			     SPLIT_RELEASE("a test")
				     uint8_t c[MLKEM_CIPHERTEXT_BYTES],
			     SPLIT_HANDLE const mlkem_peer *peer,
			     SPLIT_SECRET SPLIT_CHOSEN("a test")
				     const uint8_t m[32])
{
	mlkem_encaps_internal(secret, c, peer->ek, m);
}
