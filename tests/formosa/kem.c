/* ML-KEM's deterministic functions on byte strings, as the vectors have them.
 */
#include "bytes.h"
#include "mlkem.h"

void keygen(uint8_t *ek, uint8_t *dk, const uint8_t *seed)
{
	mlkem_key key;

	mlkem_import_key(&key, seed);
	mlkem_public_key(ek, &key);
	mlkem_to_expanded(dk, &key);
}

void encaps(mlkem_secret *secret, uint8_t *c, const uint8_t *ek,
	    const uint8_t *m)
{
	mlkem_encaps_internal(secret, c, ek, m);
}

void decaps(mlkem_secret *secret, const uint8_t *dk, const uint8_t *c)
{
	mlkem_key key;

	if (mlkem_from_expanded(&key, dk) == 0)
		mlkem_decaps(secret, &key, c);
}
