/* For kat.split only: key generation and signing with the host's entropy. */
#include <string.h>

#include "../../services/perk/perk.h"

#define FIXED SPLIT_SECRET SPLIT_CHOSEN("a test")

/* clang-format off */
SPLIT_ENTRY void keygen_with(
	SPLIT_NEW perk_key *key,
	SPLIT_RELEASE("a test") uint8_t sk[sizeof(perk_key)],
	SPLIT_CHOSEN("a test") const uint8_t pk_seed[PERK_SEED_BYTES],
	FIXED const uint8_t sk_seed[PERK_SEED_BYTES])
{
	memcpy(key->pk, pk_seed, PERK_SEED_BYTES);
	memcpy(key->seed, sk_seed, PERK_SEED_BYTES);
	perk_complete_key(key);
	memcpy(sk, key, sizeof(*key));
}

SPLIT_ENTRY void sign_with(
	SPLIT_RELEASE("a test") uint8_t signature[PERK_SIGNATURE_BYTES],
	SPLIT_HANDLE const perk_key *key,
	SPLIT_CHOSEN("a test") SPLIT_LEN(size, PERK_MESSAGE_MAX)
	const uint8_t *message,
	size_t size,
	FIXED const uint8_t master_seed[PERK_SEED_BYTES],
	SPLIT_CHOSEN("a test") const uint8_t salt[PERK_SALT_BYTES])
{
	uint8_t coins[PERK_COINS_BYTES];

	memcpy(coins, master_seed, PERK_SEED_BYTES);
	memcpy(coins + PERK_SEED_BYTES, salt, PERK_SALT_BYTES);
	perk_sign_internal(signature, key, message, size, coins);
}
/* clang-format on */
