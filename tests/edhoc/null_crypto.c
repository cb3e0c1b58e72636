/*
 * For the fuzzer only. Every key, hash and MAC is zero and every cipher a copy,
 * so that changed bytes get past them to the parsers of plaintexts. Each reads
 * and writes what the real function would, for the sanitizers to see.
 */
#include <string.h>

#include "../../services/edhoc/agreement.h"

static volatile uint8_t sink;

static int zeros(uint8_t *out, size_t out_size, const uint8_t *in, size_t size)
{
	if (size)
		sink = in[0] ^ in[size - 1];
	memset(out, 0, out_size);
	return 0;
}

void edhoc_random(uint8_t *out, size_t size)
{
	static uint8_t count;

	memset(out, ++count | 0x40, size);
}

void keccak_permute(uint64_t lanes[25])
{
	memset(lanes, 0, 25 * sizeof(*lanes));
}

int split_sha256(uint8_t digest[32], const uint8_t *data, size_t size)
{
	return zeros(digest, 32, data, size);
}

int split_hmac_sha256(uint8_t mac[32], const uint8_t *key, size_t key_size,
		      const uint8_t *data, size_t size)
{
	return zeros(mac, 32, key, key_size) | zeros(mac, 32, data, size);
}

int split_aes_ccm_seal(uint8_t *out, uint8_t *tag, size_t tag_size,
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_CCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size)
{
	zeros(tag, tag_size, key, key_size);
	zeros(tag, tag_size, nonce, SPLIT_CCM_NONCE_BYTES);
	memcpy(out, in, size);
	return zeros(tag, tag_size, aad, aad_size);
}

int split_aes_ccm_open(uint8_t *out, const uint8_t *tag, size_t tag_size,
		       const uint8_t *key, size_t key_size,
		       const uint8_t nonce[SPLIT_CCM_NONCE_BYTES],
		       const uint8_t *aad, size_t aad_size, const uint8_t *in,
		       size_t size)
{
	uint8_t expected[16];

	split_aes_ccm_seal(out, expected, tag_size, key, key_size, nonce, aad,
			   aad_size, in, size);
	return memcmp(tag, expected, tag_size) ? SPLIT_TEE_FORGED : 0;
}

int split_p256_lift(uint8_t y[SPLIT_P256_BYTES],
		    const uint8_t x[SPLIT_P256_BYTES])
{
	memcpy(y, x, SPLIT_P256_BYTES);
	return x[0] == 0xff ? SPLIT_TEE_INVALID : 0;
}

/* Public keys must differ, as a party refuses its own. */
int split_p256_ecdh(uint8_t shared[SPLIT_P256_BYTES],
		    const uint8_t scalar[SPLIT_P256_BYTES],
		    const uint8_t x[SPLIT_P256_BYTES])
{
	const int status = split_p256_lift(shared, x);

	shared[1] = scalar[0];
	return status;
}

void lattice_public_key(uint8_t ek[EK_BYTES], const uint8_t seed[SEED_BYTES])
{
	zeros(ek, EK_BYTES, seed, SEED_BYTES);
	ek[1] = seed[0];
}

bool lattice_is_key(const uint8_t ek[EK_BYTES])
{
	return ek[0] != 0xff;
}

void lattice_encapsulate(uint8_t shared[SHARED_BYTES], uint8_t ct[CT_BYTES],
			 const uint8_t ek[EK_BYTES], const uint8_t coins[32])
{
	zeros(shared, SHARED_BYTES, coins, 32);
	zeros(ct, CT_BYTES, ek, EK_BYTES);
}

void lattice_decapsulate(uint8_t shared[SHARED_BYTES],
			 const uint8_t seed[SEED_BYTES],
			 const uint8_t ct[CT_BYTES])
{
	zeros(shared, SHARED_BYTES, seed, SEED_BYTES);
	zeros(shared, SHARED_BYTES, ct, CT_BYTES);
}
