/* Puts the parameter set into each name that differs between sets. */
#ifndef MLDSA_NAMES_H
#define MLDSA_NAMES_H

#define MLDSA_JOINED(set, name) mldsa_##set##_##name
#define MLDSA_EXPANDED(set, name) MLDSA_JOINED(set, name)
#define MLDSA_NAME(name) MLDSA_EXPANDED(MLDSA_SET, name)

#define mldsa_key MLDSA_NAME(key)

#define mldsa_keygen MLDSA_NAME(keygen)
#define mldsa_import_key MLDSA_NAME(import_key)
#define mldsa_public_key MLDSA_NAME(public_key)
#define mldsa_sign MLDSA_NAME(sign)
#define mldsa_verify MLDSA_NAME(verify)
#define mldsa_hash_public_key MLDSA_NAME(hash_public_key)
#define mldsa_restore MLDSA_NAME(restore)
#define mldsa_sign_internal MLDSA_NAME(sign_internal)
#define mldsa_to_expanded MLDSA_NAME(to_expanded)
#define mldsa_sample_uniform MLDSA_NAME(sample_uniform)
#define mldsa_sample_bounded MLDSA_NAME(sample_bounded)
#define mldsa_sample_mask MLDSA_NAME(sample_mask)
#define mldsa_sample_in_ball MLDSA_NAME(sample_in_ball)
#define mldsa_take_uniform MLDSA_NAME(take_uniform)
#define mldsa_ntt MLDSA_NAME(ntt)
#define mldsa_inverse_ntt MLDSA_NAME(inverse_ntt)
#define mldsa_dot MLDSA_NAME(dot)
#define mldsa_add MLDSA_NAME(add)
#define mldsa_subtract MLDSA_NAME(subtract)
#define mldsa_exceeds MLDSA_NAME(exceeds)
#define mldsa_power2round MLDSA_NAME(power2round)
#define mldsa_decompose MLDSA_NAME(decompose)
#define mldsa_make_hint MLDSA_NAME(make_hint)
#define mldsa_use_hint MLDSA_NAME(use_hint)
#define mldsa_encode_t1 MLDSA_NAME(encode_t1)
#define mldsa_encode_t0 MLDSA_NAME(encode_t0)
#define mldsa_encode_s MLDSA_NAME(encode_s)
#define mldsa_encode_z MLDSA_NAME(encode_z)
#define mldsa_encode_w1 MLDSA_NAME(encode_w1)
#define mldsa_decode MLDSA_NAME(decode)
#define mldsa_encode_hints MLDSA_NAME(encode_hints)
#define mldsa_are_hints MLDSA_NAME(are_hints)

#endif
