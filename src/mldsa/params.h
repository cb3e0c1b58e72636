/*
 * The parameter set (FIPS 204, table 1) and the back end.
 *
 * MLDSA_SET           44, 65 (the default) or 87.
 * MLDSA_SET_IN_NAMES  Names have the set, as in mldsa_65_sign, so that one
 *                     program can hold several. See unit.inc.
 * MLDSA_PORTABLE      Plain C even where NEON is available.
 */
#ifndef MLDSA_PARAMS_H
#define MLDSA_PARAMS_H

#include "../common/bytes.h"

#ifndef MLDSA_SET
#define MLDSA_SET 65
#endif

/* The high parts of Decompose are below MLDSA_PARTS. */
#if MLDSA_SET == 44
#define MLDSA_K 4
#define MLDSA_L 4
#define MLDSA_ETA 2
#define MLDSA_TAU 39
#define MLDSA_OMEGA 80
#define MLDSA_PARTS 44
#define MLDSA_Z_BITS 18
#define MLDSA_COMMITMENT_BYTES 32
#elif MLDSA_SET == 65
#define MLDSA_K 6
#define MLDSA_L 5
#define MLDSA_ETA 4
#define MLDSA_TAU 49
#define MLDSA_OMEGA 55
#define MLDSA_PARTS 16
#define MLDSA_Z_BITS 20
#define MLDSA_COMMITMENT_BYTES 48
#elif MLDSA_SET == 87
#define MLDSA_K 8
#define MLDSA_L 7
#define MLDSA_ETA 2
#define MLDSA_TAU 60
#define MLDSA_OMEGA 75
#define MLDSA_PARTS 16
#define MLDSA_Z_BITS 20
#define MLDSA_COMMITMENT_BYTES 64
#else
#error "MLDSA_SET must be 44, 65 or 87"
#endif

#define MLDSA_N 256
#define MLDSA_Q 8380417
#define MLDSA_D 13
#define MLDSA_BETA (MLDSA_TAU * MLDSA_ETA)
#define MLDSA_GAMMA1 (1 << (MLDSA_Z_BITS - 1))
#define MLDSA_GAMMA2 ((MLDSA_Q - 1) / (2 * MLDSA_PARTS))

#define MLDSA_T1_BITS 10
#define MLDSA_S_BITS (MLDSA_ETA == 2 ? 3 : 4)
#define MLDSA_W1_BITS (MLDSA_PARTS == 44 ? 6 : 4)

/* Of one polynomial. */
#define MLDSA_T1_BYTES (32 * MLDSA_T1_BITS)
#define MLDSA_T0_BYTES (32 * MLDSA_D)
#define MLDSA_S_BYTES (32 * MLDSA_S_BITS)
#define MLDSA_Z_BYTES (32 * MLDSA_Z_BITS)
#define MLDSA_W1_BYTES (32 * MLDSA_W1_BITS)

#define MLDSA_SEED_BYTES 32
#define MLDSA_PUBLIC_KEY_BYTES (32 + MLDSA_K * MLDSA_T1_BYTES)
#define MLDSA_EXPANDED_KEY_BYTES                                               \
	(128 + (MLDSA_L + MLDSA_K) * MLDSA_S_BYTES + MLDSA_K * MLDSA_T0_BYTES)
#define MLDSA_HINT_BYTES (MLDSA_OMEGA + MLDSA_K)
#define MLDSA_SIGNATURE_BYTES                                                  \
	(MLDSA_COMMITMENT_BYTES + MLDSA_L * MLDSA_Z_BYTES + MLDSA_HINT_BYTES)

#ifdef MLDSA_SET_IN_NAMES
#include "names.h"
#endif

#if defined(TARGET_HAS_NEON) && !defined(MLDSA_PORTABLE)
#define MLDSA_NEON
#endif

#endif
