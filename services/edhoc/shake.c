#include "shake.h"

#include "../../src/keccak/sponge.h"

static const keccak_mode cshake256 = {SHAKE256_RATE, 0x04};

void shake_hash(uint8_t out[SHAKE_BYTES], const uint8_t *data, size_t size)
{
	keccak_sponge sponge = {0};

	keccak_add(&sponge, &keccak_shake256, data, size);
	keccak_finish(out, SHAKE_BYTES, &sponge, &keccak_shake256);
}

void kmac(uint8_t *out, size_t out_size, const uint8_t key[SHAKE_BYTES],
	  const uint8_t *data, size_t size)
{
	/* What bytepad() gives for the function's name, and a 512-bit key. */
	static const uint8_t name[SHAKE256_RATE] = {
		1, SHAKE256_RATE, 1, 32, 'K', 'M', 'A', 'C', 1, 0};
	uint8_t padded_key[SHAKE256_RATE] = {1, SHAKE256_RATE, 2, 2, 0};
	const size_t bits = 8 * out_size;
	const size_t digits = bits > UINT8_MAX ? 2 : 1;
	const uint8_t length[3] = {(uint8_t)(bits >> 8), (uint8_t)bits,
				   (uint8_t)digits};
	keccak_sponge sponge = {0};

	memcpy(&padded_key[5], key, SHAKE_BYTES);
	keccak_add(&sponge, &cshake256, name, sizeof(name));
	keccak_add(&sponge, &cshake256, padded_key, sizeof(padded_key));
	keccak_add(&sponge, &cshake256, data, size);
	keccak_add(&sponge, &cshake256, &length[2 - digits], digits + 1);
	keccak_finish(out, out_size, &sponge, &cshake256);
}
