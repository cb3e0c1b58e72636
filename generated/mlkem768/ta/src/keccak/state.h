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

void keccak_permute_a64(uint64_t lanes[25]);

/* KECCAK_PERMUTE_WAYS takes as many states, end to end, as cost no more. */
#define KECCAK_WAYS 1
#define KECCAK_PERMUTE_WAYS KECCAK_PERMUTE
#define KECCAK_PERMUTE keccak_permute_a64

/* These two see the state as 200 bytes, with little-endian lanes. */
void keccak_xor(uint64_t lanes[25], size_t at, const uint8_t *in, size_t size);
void keccak_read(uint8_t *out, const uint64_t lanes[25], size_t size);

#endif
