/*
 * HPKE (RFC 9180) after the KEM: the key schedule, and the contexts that it
 * makes. Base and PSK modes, HKDF-SHA256, AES-GCM. See docs/services/keys.md.
 *
 * HPKE_WITH_SHA384    Also HKDF-SHA384.
 * HPKE_WITH_CHACHA20  Also ChaCha20-Poly1305, from ../chacha.
 */
#ifndef HPKE_H
#define HPKE_H

#include "split.h"
#include "../split_tee.h"

#define HPKE_AES_128_GCM 1
#define HPKE_AES_256_GCM 2

#define HPKE_HASH_MAX 32

#define HPKE_TAG_BYTES SPLIT_GCM_TAG_BYTES
#define HPKE_PSK_MIN 32
#define HPKE_INFO_MAX                                                          \
	1024 /* also of a PSK's name, and of an export's context */
#define HPKE_AAD_MAX 1024
#define HPKE_EXPORT_MAX 8160 /* 255 blocks, which is HKDF's limit */
#define HPKE_MESSAGE_MAX 16384
#define HPKE_SEALED_MAX (HPKE_MESSAGE_MAX + HPKE_TAG_BYTES)

/* Statuses, beside those of split_tee.h. */
#define HPKE_UNKNOWN_AEAD 3 /* or KDF */
#define HPKE_BAD_PSK 4
#define HPKE_EXHAUSTED 5

/* What both parties must agree on. Base mode has no PSK and no name for it. */
typedef struct {
	uint16_t kem;
	uint16_t aead; /* with the KDF */
	const uint8_t *info;
	size_t info_size;
	const uint8_t *psk;
	size_t psk_size;
	const uint8_t *psk_id;
	size_t psk_id_size;
} hpke_options;

typedef struct {
	/* First, where no vectorised copy into the secrets seems to reach. */
	uint64_t sequence;
	uint16_t kem;
	uint16_t kdf;
	uint16_t aead;
	uint8_t key[32];
	uint8_t base_nonce[SPLIT_GCM_NONCE_BYTES];
	uint8_t exporter_secret[HPKE_HASH_MAX];
} hpke_context;

/*
 * Two kinds, so that a recipient cannot seal. If it could, a host that gave
 * it the same encapsulation twice would make it repeat a nonce.
 */
typedef struct {
	hpke_context context;
} hpke_sender;

typedef struct {
	hpke_context context;
} hpke_recipient;

/* Section 5.1, KeySchedule. */
int hpke_schedule(hpke_context *context, const uint8_t shared_secret[32],
		  const hpke_options *options);

/* These are entries of the services whose specs name them. */
/* clang-format off */

/* Seals the next message of `size` bytes. The result is 16 bytes longer. */
int hpke_seal(
	hpke_sender *sender,
	uint8_t *sealed,
	const uint8_t *aad,
	size_t aad_size,
	const uint8_t *message,
	size_t size);

/*
 * Opens the next message. `size` is the message's, 16 less than what was
 * received. After a failure the same message is still expected.
 */
int hpke_open(
	hpke_recipient *recipient,
	uint8_t *message,
	const uint8_t *aad,
	size_t aad_size,
	const uint8_t *sealed,
	size_t size);

/* Derives `size` bytes for the host's use. The recipient gets the same. */
int hpke_sender_export(
	const hpke_sender *sender,
	uint8_t *out,
	size_t size,
	const uint8_t *purpose,
	size_t purpose_size);

/* Derives `size` bytes for the host's use. The sender gets the same. */
int hpke_recipient_export(
	const hpke_recipient *recipient,
	uint8_t *out,
	size_t size,
	const uint8_t *purpose,
	size_t purpose_size);

#endif
