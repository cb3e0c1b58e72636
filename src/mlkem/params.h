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

#ifndef MLKEM_SET
#define MLKEM_SET 768
#endif

#if MLKEM_SET == 512
#define MLKEM_K 2
#define MLKEM_ETA1 3
#define MLKEM_DU 10
#define MLKEM_DV 4
#elif MLKEM_SET == 768
#define MLKEM_K 3
#define MLKEM_ETA1 2
#define MLKEM_DU 10
#define MLKEM_DV 4
#elif MLKEM_SET == 1024
#define MLKEM_K 4
#define MLKEM_ETA1 2
#define MLKEM_DU 11
#define MLKEM_DV 5
#else
#error "MLKEM_SET must be 512, 768 or 1024"
#endif

#define MLKEM_N 256
#define MLKEM_Q 3329
#define MLKEM_ETA2 2

#define MLKEM_SEED_BYTES 64
#define MLKEM_SECRET_BYTES 32
#define MLKEM_VECTOR_BYTES (384 * MLKEM_K)
#define MLKEM_PUBLIC_KEY_BYTES (MLKEM_VECTOR_BYTES + 32)
#define MLKEM_EXPANDED_KEY_BYTES (2 * MLKEM_VECTOR_BYTES + 96)
#define MLKEM_U_BYTES (32 * MLKEM_DU * MLKEM_K)
#define MLKEM_CIPHERTEXT_BYTES (MLKEM_U_BYTES + 32 * MLKEM_DV)

#ifdef MLKEM_SET_IN_NAMES
#include "names.h"
#endif

#if defined(TARGET_HAS_NEON) && !defined(MLKEM_PORTABLE)
#define MLKEM_NEON
#endif

#if defined(MLKEM_PORTABLE) && !defined(KECCAK_PORTABLE)
#define KECCAK_PORTABLE
#endif
#if defined(MLKEM_ASSEMBLY) && !defined(KECCAK_ASSEMBLY)
#define KECCAK_ASSEMBLY
#endif

#endif
