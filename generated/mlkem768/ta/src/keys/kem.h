/* The service's KEM: ML-KEM, or with KEM_XWING X-Wing, or with KEM_IDENTITY
 * each key's own. */
#ifndef KEYS_KEM_H
#define KEYS_KEM_H

#include "../mlkem/mlkem.h"

/* 0x0040, 0x0041 and 0x0042 for the three sets. */
#define KEM_ID(key) (0x003e + MLKEM_K)
#define KEM_PEER_ID KEM_ID
#define KEM_SEED_BYTES MLKEM_SEED_BYTES
#define KEM_PUBLIC_KEY_BYTES MLKEM_PUBLIC_KEY_BYTES
#define kem_key mlkem_key
#define kem_peer mlkem_peer
#define kem_secret mlkem_secret
#define kem_import_key mlkem_import_key
#define kem_import_peer mlkem_import_peer

#endif
