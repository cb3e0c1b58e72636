/* Polynomials and hints as bytes. */
#include "poly.h"

/* Packs `offset + sign c`. With constants, each eight become straight code. */
INLINED void encode(uint8_t *restrict out, const poly *restrict f,
		    unsigned bits, int32_t offset, int32_t sign)
{
	for (size_t i = 0; i < MLDSA_N; i += 8) {
		uint32_t pending = 0;
		unsigned count = 0;

		UNROLLED
		for (size_t j = 0; j < 8; j++) {
			pending |= (uint32_t)(offset + sign * f->c[i + j])
				   << count;
			UNROLLED
			for (count += bits; count >= 8; count -= 8) {
				*out++ = (uint8_t)pending;
				pending >>= 8;
			}
		}
	}
}

void mldsa_encode_t1(uint8_t out[MLDSA_T1_BYTES], const poly *f)
{
	encode(out, f, MLDSA_T1_BITS, 0, 1);
}

void mldsa_encode_t0(uint8_t out[MLDSA_T0_BYTES], const poly *f)
{
	encode(out, f, MLDSA_D, 1 << (MLDSA_D - 1), -1);
}

void mldsa_encode_s(uint8_t out[MLDSA_S_BYTES], const poly *f)
{
	encode(out, f, MLDSA_S_BITS, MLDSA_ETA, -1);
}

void mldsa_encode_z(uint8_t out[MLDSA_Z_BYTES], const poly *f)
{
	encode(out, f, MLDSA_Z_BITS, MLDSA_GAMMA1, -1);
}

void mldsa_encode_w1(uint8_t out[MLDSA_W1_BYTES], const poly *f)
{
	encode(out, f, MLDSA_W1_BITS, 0, 1);
}

void mldsa_encode_hints(uint8_t out[MLDSA_HINT_BYTES], const poly hint[MLDSA_K])
{
	size_t count = 0;

	for (size_t i = 0; i < MLDSA_OMEGA; i++)
		out[i] = 0;
	for (size_t i = 0; i < MLDSA_K; i++) {
		for (size_t j = 0; j < MLDSA_N; j++)
			if (hint[i].c[j] && count < MLDSA_OMEGA)
				out[count++] = (uint8_t)j;
		out[MLDSA_OMEGA + i] = (uint8_t)count;
	}
}

bool mldsa_are_hints(const uint8_t in[MLDSA_HINT_BYTES])
{
	size_t start = 0;

	for (size_t i = 0; i < MLDSA_K; i++) {
		const size_t end = in[MLDSA_OMEGA + i];

		if (end < start || end > MLDSA_OMEGA)
			return false;
		for (size_t at = start + 1; at < end; at++)
			if (in[at - 1] >= in[at])
				return false;
		start = end;
	}
	for (size_t at = start; at < MLDSA_OMEGA; at++)
		if (in[at])
			return false;
	return true;
}
