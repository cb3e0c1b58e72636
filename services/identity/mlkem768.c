/* ML-KEM-768, and X-Wing, which is built on it. */
#define MLKEM_SET 768
#include "kem.inc"

/* NOLINTNEXTLINE(bugprone-suspicious-include): it needs this set's names. */
#include "../../src/xwing/xwing.c"

void xwing_derive(uint8_t *ek, const uint8_t *seed)
{
	xwing_key key;

	xwing_import_key(&key, seed);
	xwing_public_key(ek, &key);
}

void xwing_encaps_with(uint8_t *secret, uint8_t *c, const uint8_t *ek,
		       const uint8_t *coins)
{
	mlkem_secret shared;
	xwing_peer peer;

	memcpy(peer.ek, ek, sizeof(peer.ek));
	xwing_encaps_internal(&shared, c, &peer, coins);
	memcpy(secret, shared.bytes, sizeof(shared.bytes));
}

void xwing_decaps_from(uint8_t *secret, const uint8_t *seed, const uint8_t *c)
{
	mlkem_secret shared;
	xwing_key key;

	xwing_import_key(&key, seed);
	xwing_decaps(&shared, &key, c);
	memcpy(secret, shared.bytes, sizeof(shared.bytes));
}
