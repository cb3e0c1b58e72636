/* Sends ML-KEM's calls to the Jasmin kernels, where there is one. */
#ifndef JASMIN_BACKEND_H
#define JASMIN_BACKEND_H

#include "../mlkem/poly.h"
#include "kernels.h"

#if MLKEM_SET == 512
#define jasmin_differ jasmin_512__differ
#elif MLKEM_SET == 768
#define jasmin_differ jasmin_768__differ
#else
#define jasmin_differ jasmin_1024__differ
#endif

static inline void route_encode(uint8_t *out, const poly *f, unsigned d)
{
	if (d == 1)
		jasmin_encode_message(out, f->c);
	else
		mlkem_poly_encode(out, f, d);
}

static inline void route_decode(poly *f, const uint8_t *in, unsigned d)
{
	if (d == 1)
		jasmin_decode_message(f->c, in);
	else
		mlkem_poly_decode(f, in, d);
}

static inline uint8_t route_differ(const uint8_t *a, const uint8_t *b,
				   size_t size)
{
	if (size == MLKEM_CIPHERTEXT_BYTES)
		return (uint8_t)jasmin_differ(a, b);
	return mlkem_bytes_differ(a, b, size);
}

#define mlkem_poly_compress(f, d) jasmin_compress((f)->c, d)
#define mlkem_poly_decompress(f, d) jasmin_decompress((f)->c, d)
#define mlkem_poly_encode route_encode
#define mlkem_poly_decode route_decode
#define mlkem_bytes_differ route_differ
#define mlkem_bytes_move_if jasmin_move_if

#endif
