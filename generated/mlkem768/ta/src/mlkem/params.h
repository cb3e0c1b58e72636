/*
 * The parameter set (FIPS 203, table 2) and the back end.
 *
 * MLKEM_SET           512, 768 (the default) or 1024.
 * MLKEM_SET_IN_NAMES  Names have the set, as in mlkem_768_keygen, so that one
 *                     program can hold several. See unit.inc.
 * MLKEM_PORTABLE      Plain C even where NEON is available, for Keccak too.
 * MLKEM_ASSEMBLY      As KECCAK_ASSEMBLY of ../keccak/state.h.
 */
#ifndef MLKEM_PARAMS_H
#define MLKEM_PARAMS_H

#include "../common/bytes.h"

#define MLKEM_K 3
#define MLKEM_ETA1 2
#define MLKEM_DU 10
#define MLKEM_DV 4

#define MLKEM_N 256
#define MLKEM_Q 3329
#define MLKEM_ETA2 2

#define MLKEM_SEED_BYTES 64
#define MLKEM_SECRET_BYTES 32
#define MLKEM_VECTOR_BYTES (384 * MLKEM_K)
#define MLKEM_PUBLIC_KEY_BYTES (MLKEM_VECTOR_BYTES + 32)
#define MLKEM_U_BYTES (32 * MLKEM_DU * MLKEM_K)
#define MLKEM_CIPHERTEXT_BYTES (MLKEM_U_BYTES + 32 * MLKEM_DV)

#endif
