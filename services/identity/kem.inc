/* The set of ML-KEM that MLKEM_SET names. See sets.h. */
#include "../../src/mlkem/unit.inc"
#include "sets.h"

void MLKEM_NAME(derive)(uint8_t *ek, const uint8_t *seed)
{
	mlkem_key key;

	mlkem_import_key(&key, seed);
	mlkem_public_key(ek, &key);
}

size_t MLKEM_NAME(expand)(uint8_t *dk, const uint8_t *seed)
{
	mlkem_key key;

	mlkem_import_key(&key, seed);
	mlkem_to_expanded(dk, &key);
	return MLKEM_EXPANDED_KEY_BYTES;
}

bool MLKEM_NAME(is_valid)(const uint8_t *ek)
{
	return mlkem_check_public_key(ek) == 0;
}

void MLKEM_NAME(encaps_with)(uint8_t *secret, uint8_t *c, const uint8_t *ek,
			     const uint8_t *coins)
{
	mlkem_secret shared;

	mlkem_encaps_internal(&shared, c, ek, coins);
	memcpy(secret, shared.bytes, sizeof(shared.bytes));
}

void MLKEM_NAME(decaps_from)(uint8_t *secret, const uint8_t *seed,
			     const uint8_t *c)
{
	mlkem_secret shared;
	mlkem_key key;

	mlkem_import_key(&key, seed);
	mlkem_decaps(&shared, &key, c);
	memcpy(secret, shared.bytes, sizeof(shared.bytes));
}
