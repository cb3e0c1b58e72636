/*
 * What ML-KEM's kernels need in order to have no runtime error, whatever their
 * data. kernels.c checks each against this, and shipped.py checks each caller.
 */
#include "../keccak/state.h"
#include "poly.h"

/* clang-format off */

#define READS(p, n) (\valid_read((p) + (0 .. (n) - 1)) && \initialized((p) + (0 .. (n) - 1)))
#define WRITES(p, n) \valid((p) + (0 .. (n) - 1))
#define IS_SET(p, n) \initialized((p) + (0 .. (n) - 1))
#define UPDATES(p, n) (WRITES(p, n) && IS_SET(p, n))
#define IS_WIDTH(d) (d == 1 || d == MLKEM_DV || d == MLKEM_DU || d == 12)

/*@ requires UPDATES(lanes, 25);
    assigns lanes[0 .. 24] \from lanes[0 .. 24]; */
void keccak_permute(uint64_t lanes[25]);

/*@ requires UPDATES(lanes, 25) && at + size <= 200;
    requires size == 0 || READS(in, size);
    assigns lanes[0 .. 24] \from lanes[0 .. 24], in[0 .. size - 1]; */
void keccak_xor(uint64_t lanes[25], size_t at, const uint8_t *in, size_t size);

/*@ requires READS(lanes, 25) && WRITES(out, size) && size % 8 == 0 && 0 < size <= 200;
    assigns out[0 .. size - 1] \from lanes[0 .. 24];
    ensures IS_SET(out, size); */
void keccak_read(uint8_t *out, const uint64_t lanes[25], size_t size);

/*@ requires UPDATES(f, 1);
    assigns *f \from *f; */
void mlkem_poly_ntt(poly *f);

/*@ requires UPDATES(f, 1);
    assigns *f \from *f; */
void mlkem_poly_inverse_ntt(poly *f);

/*@ requires WRITES(h, 1) && READS(a, 1) && READS(b, 1);
    requires \separated(h, a) && \separated(h, b);
    assigns *h \from *a, *b;
    ensures IS_SET(h, 1); */
void mlkem_poly_dot(poly *h, const polyvec *a, const polyvec *b);

/*@ requires WRITES(out, 32 * d) && READS(f, 1) && IS_WIDTH(d);
    assigns out[0 .. 32 * d - 1] \from *f;
    ensures IS_SET(out, 32 * d); */
void mlkem_poly_encode(uint8_t *out, const poly *f, unsigned d);

/*@ requires WRITES(f, 1) && READS(in, 32 * d) && IS_WIDTH(d);
    assigns *f \from in[0 .. 32 * d - 1];
    ensures IS_SET(f, 1); */
void mlkem_poly_decode(poly *f, const uint8_t *in, unsigned d);

/*@ requires WRITES(f, 1) && READS(in, 64 * eta) && (eta == MLKEM_ETA1 || eta == MLKEM_ETA2);
    assigns *f \from in[0 .. 64 * eta - 1];
    ensures IS_SET(f, 1); */
void mlkem_poly_sample_cbd(poly *f, const uint8_t *in, unsigned eta);
