/* The parameters of perk-128-fast-3, or with PERK_SHORT of -short-3. */
#ifndef PERK_SETS_H
#define PERK_SETS_H

#define PERK_Q 1021
#define PERK_N 79 /* entries of a vector or a permutation */
#define PERK_M 35 /* rows of the matrix */
#define PERK_T 3  /* pairs of vectors in a public key */

#define PERK_ELEMENT_BITS 10
#define PERK_SEED_BYTES 16
#define PERK_SALT_BYTES 32
#define PERK_HASH_BYTES 32

#define PERK_PACKED_BYTES(count, bits) (((count) * (bits) + 7) / 8)

#ifdef PERK_SHORT
#define PERK_DEPTH 8
#define PERK_ROUNDS 20
#define PERK_RANK_BYTES 49 /* 79! < 2^392 */
#define PERK_PERMUTATIONS_BYTES (PERK_ROUNDS * PERK_RANK_BYTES)
#else
#define PERK_DEPTH 5
#define PERK_ROUNDS 30
#define PERK_PAIR_BITS 13
#define PERK_PERMUTATIONS_BYTES                                                \
	PERK_PACKED_BYTES(PERK_ROUNDS *PERK_N / 2, PERK_PAIR_BITS)
#endif

#define PERK_PARTIES (1 << PERK_DEPTH)

#define PERK_IMAGES_BYTES PERK_PACKED_BYTES(PERK_T *PERK_M, PERK_ELEMENT_BITS)
#define PERK_PUBLIC_KEY_BYTES (PERK_SEED_BYTES + PERK_IMAGES_BYTES)

/* What signing draws: the master seed, then the salt. */
#define PERK_COINS_BYTES (PERK_SEED_BYTES + PERK_SALT_BYTES)

/* A round's opening: the hidden party's commitment, then a seed per level. */
#define PERK_OPENING_BYTES (PERK_HASH_BYTES + PERK_DEPTH * PERK_SEED_BYTES)
#define PERK_SHARES_BYTES                                                      \
	PERK_PACKED_BYTES(PERK_ROUNDS *PERK_N, PERK_ELEMENT_BITS)

/* Where each part of a signature starts. */
#define PERK_AT_SALT 0
#define PERK_AT_H1 (PERK_AT_SALT + PERK_SALT_BYTES)
#define PERK_AT_H2 (PERK_AT_H1 + PERK_HASH_BYTES)
#define PERK_AT_OPENINGS (PERK_AT_H2 + PERK_HASH_BYTES)
#define PERK_AT_SHARES (PERK_AT_OPENINGS + PERK_ROUNDS * PERK_OPENING_BYTES)
#define PERK_AT_PERMUTATIONS (PERK_AT_SHARES + PERK_SHARES_BYTES)
#define PERK_SIGNATURE_BYTES (PERK_AT_PERMUTATIONS + PERK_PERMUTATIONS_BYTES)

#endif
