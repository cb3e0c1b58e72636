/* Puts the parameter set into each name that differs between sets. */
#ifndef MLKEM_NAMES_H
#define MLKEM_NAMES_H

#define MLKEM_JOINED(set, name) mlkem_##set##_##name
#define MLKEM_EXPANDED(set, name) MLKEM_JOINED(set, name)
#define MLKEM_NAME(name) MLKEM_EXPANDED(MLKEM_SET, name)

#define mlkem_key MLKEM_NAME(key)
#define mlkem_peer MLKEM_NAME(peer)

#define mlkem_keygen MLKEM_NAME(keygen)
#define mlkem_import_key MLKEM_NAME(import_key)
#define mlkem_public_key MLKEM_NAME(public_key)
#define mlkem_import_peer MLKEM_NAME(import_peer)
#define mlkem_encaps MLKEM_NAME(encaps)
#define mlkem_encaps_to MLKEM_NAME(encaps_to)
#define mlkem_decaps MLKEM_NAME(decaps)
#define mlkem_confirm MLKEM_NAME(confirm)
#define mlkem_restore MLKEM_NAME(restore)
#define mlkem_check_public_key MLKEM_NAME(check_public_key)
#define mlkem_encaps_internal MLKEM_NAME(encaps_internal)
#define mlkem_to_expanded MLKEM_NAME(to_expanded)
#define mlkem_from_expanded MLKEM_NAME(from_expanded)
#define mlkem_expand_matrix MLKEM_NAME(expand_matrix)
#define mlkem_encode_vector MLKEM_NAME(encode_vector)
#define mlkem_decode_vector MLKEM_NAME(decode_vector)
#define mlkem_pack_public_key MLKEM_NAME(pack_public_key)
#define mlkem_pack_ciphertext MLKEM_NAME(pack_ciphertext)
#define mlkem_unpack_ciphertext MLKEM_NAME(unpack_ciphertext)
#define mlkem_pke_generate MLKEM_NAME(pke_generate)
#define mlkem_pke_encrypt MLKEM_NAME(pke_encrypt)
#define mlkem_pke_decrypt MLKEM_NAME(pke_decrypt)
#define mlkem_poly_ntt MLKEM_NAME(poly_ntt)
#define mlkem_poly_inverse_ntt MLKEM_NAME(poly_inverse_ntt)
#define mlkem_poly_dot MLKEM_NAME(poly_dot)
#define mlkem_poly_add MLKEM_NAME(poly_add)
#define mlkem_poly_subtract MLKEM_NAME(poly_subtract)
#define mlkem_poly_reduce MLKEM_NAME(poly_reduce)
#define mlkem_poly_compress MLKEM_NAME(poly_compress)
#define mlkem_poly_decompress MLKEM_NAME(poly_decompress)
#define mlkem_poly_encode MLKEM_NAME(poly_encode)
#define mlkem_poly_decode MLKEM_NAME(poly_decode)
#define mlkem_poly_take_uniform MLKEM_NAME(poly_take_uniform)
#define mlkem_poly_sample_cbd MLKEM_NAME(poly_sample_cbd)
#define mlkem_bytes_differ MLKEM_NAME(bytes_differ)
#define mlkem_bytes_move_if MLKEM_NAME(bytes_move_if)

#endif
