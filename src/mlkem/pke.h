/*
 * K-PKE (FIPS 203, section 5), in steps. Expanding, computing and packing are
 * apart because they differ in what they depend on and in who may see them.
 */
#ifndef MLKEM_PKE_H
#define MLKEM_PKE_H

#include <stdbool.h>

#include "poly.h"

#ifdef MLKEM_JASMIN
#include "../jasmin/backend.h"
#endif

typedef struct {
	polyvec row[MLKEM_K];
} matrix;

/* Compressed, but not yet packed into bytes. */
typedef struct {
	polyvec u;
	poly v;
} ciphertext;

/* Algorithm 13, lines 3 to 7. Its time depends on rho, which is public. */
void mlkem_expand_matrix(matrix *a, const uint8_t rho[32], bool transposed);

/* ByteEncode_d and ByteDecode_d of each element. */
void mlkem_encode_vector(uint8_t *out, const polyvec *v, unsigned d);
void mlkem_decode_vector(polyvec *v, const uint8_t *in, unsigned d);

void mlkem_pack_public_key(uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const polyvec *t,
			   const uint8_t rho[32]);
void mlkem_pack_ciphertext(uint8_t out[MLKEM_CIPHERTEXT_BYTES],
			   const ciphertext *c);
void mlkem_unpack_ciphertext(ciphertext *c,
			     const uint8_t in[MLKEM_CIPHERTEXT_BYTES]);

/* Algorithm 13, lines 8 to 18. t and s come out fully reduced. */
void mlkem_pke_generate(polyvec *t, polyvec *s, const matrix *a,
			const uint8_t sigma[32]);

/* Algorithm 14 from line 9, given the transpose of the matrix. */
void mlkem_pke_encrypt(ciphertext *c, const matrix *a, const polyvec *t,
		       const uint8_t m[32], const uint8_t r[32]);

/* Algorithm 15. It works in place, and so destroys c. */
void mlkem_pke_decrypt(uint8_t m[32], const polyvec *s, ciphertext *c);

#endif
