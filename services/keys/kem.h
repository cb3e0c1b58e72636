/* The service's KEM: ML-KEM, or with KEM_XWING X-Wing, or with KEM_IDENTITY
 * each key's own. */
#ifndef KEYS_KEM_H
#define KEYS_KEM_H

#if defined(KEM_IDENTITY)
#include "../identity/keyring.h"

#define KEM_ID(key) scheme_kem_id((key)->type)
#define KEM_PEER_ID(peer) scheme_kem_id((peer)->ek[0])
#define KEM_SEED_BYTES IDENTITY_SEED_BYTES
#define KEM_PUBLIC_KEY_BYTES IDENTITY_PUBLIC_KEY_BYTES
#define KEM_CIPHERTEXT_BYTES IDENTITY_CIPHERTEXT_BYTES
#define kem_key identity_key
#define kem_peer identity_peer
#define kem_secret identity_secret
#define kem_import_key keyring_set_seed
#define kem_import_peer keyring_check_peer
#define kem_encaps keyring_encaps
#elif defined(KEM_XWING)
#include "../../src/xwing/xwing.h"

#define KEM_ID(key) 0x647a
#define KEM_PEER_ID KEM_ID
#define KEM_SEED_BYTES XWING_SEED_BYTES
#define KEM_PUBLIC_KEY_BYTES XWING_PUBLIC_KEY_BYTES
#define KEM_CIPHERTEXT_BYTES XWING_CIPHERTEXT_BYTES
#define kem_key xwing_key
#define kem_peer xwing_peer
#define kem_secret mlkem_secret
#define kem_import_key xwing_import_key
#define kem_import_peer xwing_import_peer
#define kem_encaps xwing_encaps
#define kem_decaps xwing_decaps
#else
#include "../../src/mlkem/mlkem.h"

/* 0x0040, 0x0041 and 0x0042 for the three sets. */
#define KEM_ID(key) (0x003e + MLKEM_K)
#define KEM_PEER_ID KEM_ID
#define KEM_SEED_BYTES MLKEM_SEED_BYTES
#define KEM_PUBLIC_KEY_BYTES MLKEM_PUBLIC_KEY_BYTES
#define KEM_CIPHERTEXT_BYTES MLKEM_CIPHERTEXT_BYTES
#define kem_key mlkem_key
#define kem_peer mlkem_peer
#define kem_secret mlkem_secret
#define kem_import_key mlkem_import_key
#define kem_import_peer mlkem_import_peer
#define kem_encaps mlkem_encaps
#define kem_decaps mlkem_decaps
#endif

#endif
