/*
 * The Keccak-f[1600] state, as each back end provides it (FIPS 202).
 *
 * KECCAK_PORTABLE  Plain C even where NEON is available.
 * KECCAK_ASSEMBLY  Keccak-f comes from keccak_a64.S or keccak_thumb.S, which
 *                  must be linked.
 * KECCAK_SHA3      On AArch64 it comes from keccak_sha3.S instead, and the
 *                  processor must have the SHA-3 instructions.
 */
#ifndef KECCAK_STATE_H
#define KECCAK_STATE_H

#include "../common/bytes.h"

#if defined(TARGET_HAS_NEON) && !defined(KECCAK_PORTABLE)
#define KECCAK_NEON
#endif

void keccak_permute(uint64_t lanes[25]);

#ifdef KECCAK_ASSEMBLY
void keccak_permute_a64(uint64_t lanes[25]);
void keccak_permute_thumb(uint64_t lanes[25]);
#endif

#ifdef KECCAK_SHA3
/* Two states, end to end. */
void keccak_permute_pair(uint64_t lanes[50]);
void keccak_permute_pair_sha3(uint64_t lanes[50]);
void keccak_permute_sha3(uint64_t lanes[25]);
#endif

/* KECCAK_PERMUTE_WAYS takes as many states, end to end, as cost no more. */
#if defined(KECCAK_SHA3) && defined(__aarch64__)
#define KECCAK_WAYS 2
#define KECCAK_PERMUTE keccak_permute_sha3
#define KECCAK_PERMUTE_WAYS keccak_permute_pair_sha3
#else
#define KECCAK_WAYS 1
#define KECCAK_PERMUTE_WAYS KECCAK_PERMUTE
#if !defined(KECCAK_ASSEMBLY)
#define KECCAK_PERMUTE keccak_permute
#elif defined(__arm__)
#define KECCAK_PERMUTE keccak_permute_thumb
#else
#define KECCAK_PERMUTE keccak_permute_a64
#endif
#endif

/* These two see the state as 200 bytes, with little-endian lanes. */
void keccak_xor(uint64_t lanes[25], size_t at, const uint8_t *in, size_t size);
void keccak_read(uint8_t *out, const uint64_t lanes[25], size_t size);

#endif
