/* Our ML-KEM behind the signature that the controls have. */
#include "mlkem.h"
#include "poly.h"

void decode_message(uint8_t message[32], const uint8_t t[sizeof(poly)])
{
	poly f;

	memcpy(&f, t, sizeof(f));
	mlkem_poly_compress(&f, 1);
	mlkem_poly_encode(message, &f, 1);
}

void encode_message(uint8_t out[sizeof(poly)], const uint8_t message[32])
{
	poly f;

	mlkem_poly_decode(&f, message, 1);
	mlkem_poly_decompress(&f, 1);
	memcpy(out, &f, sizeof(f));
}

void compress_u(uint8_t out[32 * MLKEM_DU], const uint8_t u[sizeof(poly)])
{
	poly f;

	memcpy(&f, u, sizeof(f));
	mlkem_poly_compress(&f, MLKEM_DU);
	mlkem_poly_encode(out, &f, MLKEM_DU);
}

void compare(uint8_t differ[1], const uint8_t pair[2 * MLKEM_CIPHERTEXT_BYTES])
{
	differ[0] = mlkem_bytes_differ(pair, &pair[MLKEM_CIPHERTEXT_BYTES],
				       MLKEM_CIPHERTEXT_BYTES);
}

/* Under the key whose seed is all zeros, which the first call makes. */
void decapsulate(uint8_t out[MLKEM_SECRET_BYTES],
		 const uint8_t c[MLKEM_CIPHERTEXT_BYTES])
{
	static mlkem_key key;
	static int ready;
	mlkem_secret secret;

	if (!ready) {
		mlkem_restore(&key);
		ready = 1;
	}
	mlkem_decaps(&secret, &key, c);
	memcpy(out, secret.bytes, MLKEM_SECRET_BYTES);
}

void mlkem_random(uint8_t *out, size_t size)
{
	(void)out;
	(void)size;
	__builtin_trap(); /* no subject draws randomness */
}
