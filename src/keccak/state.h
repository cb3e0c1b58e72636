/*
 * The Keccak-f[1600] state, as each back end provides it (FIPS 202).
 *
 * KECCAK_PORTABLE  Plain C even where NEON is available.
 * KECCAK_ASSEMBLY  Keccak-f comes from keccak_a64.S or keccak_thumb.S, which
 *                  must be linked.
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
#ifdef __arm__
#define KECCAK_PERMUTE keccak_permute_thumb
#else
#define KECCAK_PERMUTE keccak_permute_a64
#endif
#else
#define KECCAK_PERMUTE keccak_permute
#endif

/* These two see the state as 200 bytes, with little-endian lanes. */
void keccak_xor(uint64_t lanes[25], size_t at, const uint8_t *in, size_t size);
void keccak_read(uint8_t *out, const uint64_t lanes[25], size_t size);

#endif
