/* Each parameter set on plain bytes, from a unit of its own. */
#ifndef IDENTITY_SETS_H
#define IDENTITY_SETS_H

#include <stdbool.h>

#include "../../src/common/bytes.h"

#define DECLARE_SIGNER(set)                                                    \
	void set##_derive(uint8_t *pk, const uint8_t *seed);                   \
	size_t set##_expand(uint8_t *sk, const uint8_t *seed);                 \
	bool set##_sign_from(uint8_t *signature, const uint8_t *seed,          \
			     const uint8_t *mu);                               \
	bool set##_accepts(const uint8_t *signature, const uint8_t *pk,        \
			   const uint8_t *mu)

#define DECLARE_KEM(set)                                                       \
	void set##_derive(uint8_t *ek, const uint8_t *seed);                   \
	size_t set##_expand(uint8_t *dk, const uint8_t *seed);                 \
	bool set##_is_valid(const uint8_t *ek);                                \
	void set##_encaps_with(uint8_t *secret, uint8_t *c, const uint8_t *ek, \
			       const uint8_t *coins);                          \
	void set##_decaps_from(uint8_t *secret, const uint8_t *seed,           \
			       const uint8_t *c)

DECLARE_SIGNER(mldsa_44);
DECLARE_SIGNER(mldsa_65);
DECLARE_SIGNER(mldsa_87);
DECLARE_KEM(mlkem_768);
DECLARE_KEM(mlkem_1024);

void xwing_derive(uint8_t *ek, const uint8_t *seed);
void xwing_encaps_with(uint8_t *secret, uint8_t *c, const uint8_t *ek,
		       const uint8_t *coins);
void xwing_decaps_from(uint8_t *secret, const uint8_t *seed, const uint8_t *c);

#endif
