/*
 * The kernels of kernels.jinc, as C sees them. None has a branch, an address or
 * a division that depends on anything but d. No two arguments may overlap.
 */
#ifndef JASMIN_KERNELS_H
#define JASMIN_KERNELS_H

#include <stdint.h>

/* FIPS 203, equation 4.7, for 1 <= d <= 11. In: any. Out: 0 <= c < 2^d. */
void jasmin_compress(int16_t f[256], uint32_t d);

/* Equation 4.8, for 1 <= d <= 11. In: 0 <= c < 2^d. Out: 0 <= c < q. */
void jasmin_decompress(int16_t f[256], uint32_t d);

/* Algorithms 5 and 6 for d = 1, between bytes and coefficients of 0 or 1. */
void jasmin_encode_message(uint8_t m[32], const int16_t f[256]);
void jasmin_decode_message(int16_t f[256], const uint8_t m[32]);

/* 0xff if two ciphertexts differ, else 0: algorithm 18, line 9. */
uint32_t jasmin_512__differ(const uint8_t a[768], const uint8_t b[768]);
uint32_t jasmin_768__differ(const uint8_t a[1088], const uint8_t b[1088]);
uint32_t jasmin_1024__differ(const uint8_t a[1568], const uint8_t b[1568]);

/* Copies if mask is 0xff, and does nothing if it is 0: line 10. */
void jasmin_move_if(uint8_t target[32], const uint8_t source[32],
		    uint32_t mask);

#endif
