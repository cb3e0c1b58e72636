/*
 * HPKE's set-up with a post-quantum KEM (draft-ietf-hpke-pq). These are entries
 * of the services whose specs name them. See docs/services/keys.md.
 */
#ifndef SERVICE_MESSAGES_H
#define SERVICE_MESSAGES_H

#include "../../src/hpke/hpke.h"
#include "keys.h"

/* clang-format off */

/*
 * Sets up a sender, and gives the encapsulation that the recipient needs. aead
 * is 1 for AES-128-GCM, 2 for AES-256-GCM or 3 for ChaCha20-Poly1305, plus
 * 0x200 for HKDF-SHA384, if the service has those. Base mode has an empty psk
 * and psk_id; PSK mode has both, with a psk of 32 bytes or more.
 */
int service_setup_sender(
	SPLIT_NEW hpke_sender *sender,
	SPLIT_RELEASE("a ciphertext hides its secret (IND-CCA)")
	uint8_t enc[KEM_CIPHERTEXT_BYTES],
	SPLIT_HANDLE const service_peer *peer,
	SPLIT_CHOSEN("the key schedule binds the suite") uint16_t aead,
	SPLIT_CHOSEN("HPKE is secure for any info")
	SPLIT_LEN(info_size, HPKE_INFO_MAX) const uint8_t *info,
	size_t info_size,
	SPLIT_SECRET SPLIT_CHOSEN("a known PSK is no worse than none")
	SPLIT_LEN(psk_size, HPKE_PSK_MAX) const uint8_t *psk,
	size_t psk_size,
	SPLIT_CHOSEN("HPKE is secure for any name of a PSK")
	SPLIT_LEN(psk_id_size, HPKE_INFO_MAX) const uint8_t *psk_id,
	size_t psk_id_size);

/* Sets up a recipient, with the options that the sender used. */
int service_setup_recipient(
	SPLIT_NEW hpke_recipient *recipient,
	SPLIT_CHOSEN("the KEM withstands chosen ciphertexts (IND-CCA)")
	const uint8_t enc[KEM_CIPHERTEXT_BYTES],
	SPLIT_HANDLE const kem_key *key,
	SPLIT_CHOSEN("the key schedule binds the suite") uint16_t aead,
	SPLIT_CHOSEN("HPKE is secure for any info")
	SPLIT_LEN(info_size, HPKE_INFO_MAX) const uint8_t *info,
	size_t info_size,
	SPLIT_SECRET SPLIT_CHOSEN("a known PSK is no worse than none")
	SPLIT_LEN(psk_size, HPKE_PSK_MAX) const uint8_t *psk,
	size_t psk_size,
	SPLIT_CHOSEN("HPKE is secure for any name of a PSK")
	SPLIT_LEN(psk_id_size, HPKE_INFO_MAX) const uint8_t *psk_id,
	size_t psk_id_size);

/* Sets up a sender and seals its first message, in one call. */
int service_seal_first(
	SPLIT_NEW hpke_sender *sender,
	SPLIT_RELEASE("a ciphertext hides its secret (IND-CCA)")
	uint8_t enc[KEM_CIPHERTEXT_BYTES],
	SPLIT_HANDLE const service_peer *peer,
	SPLIT_CHOSEN("the key schedule binds the suite") uint16_t aead,
	SPLIT_CHOSEN("HPKE is secure for any info")
	SPLIT_LEN(info_size, HPKE_INFO_MAX) const uint8_t *info,
	size_t info_size,
	SPLIT_SECRET SPLIT_CHOSEN("a known PSK is no worse than none")
	SPLIT_LEN(psk_size, HPKE_PSK_MAX) const uint8_t *psk,
	size_t psk_size,
	SPLIT_CHOSEN("HPKE is secure for any name of a PSK")
	SPLIT_LEN(psk_id_size, HPKE_INFO_MAX) const uint8_t *psk_id,
	size_t psk_id_size,
	SPLIT_RELEASE("an AEAD under a nonce that the TA never repeats")
	SPLIT_LEN(size + 16, HPKE_SEALED_MAX) uint8_t *sealed,
	SPLIT_CHOSEN("an AEAD withstands chosen plaintexts")
	SPLIT_LEN(aad_size, HPKE_AAD_MAX) const uint8_t *aad,
	size_t aad_size,
	SPLIT_CHOSEN("an AEAD withstands chosen plaintexts")
	SPLIT_LEN(size, HPKE_MESSAGE_MAX) const uint8_t *message,
	size_t size);

/* Sets up a recipient and opens its first message, in one call. */
int service_open_first(
	SPLIT_NEW hpke_recipient *recipient,
	SPLIT_CHOSEN("the KEM withstands chosen ciphertexts (IND-CCA)")
	const uint8_t enc[KEM_CIPHERTEXT_BYTES],
	SPLIT_HANDLE const kem_key *key,
	SPLIT_CHOSEN("the key schedule binds the suite") uint16_t aead,
	SPLIT_CHOSEN("HPKE is secure for any info")
	SPLIT_LEN(info_size, HPKE_INFO_MAX) const uint8_t *info,
	size_t info_size,
	SPLIT_SECRET SPLIT_CHOSEN("a known PSK is no worse than none")
	SPLIT_LEN(psk_size, HPKE_PSK_MAX) const uint8_t *psk,
	size_t psk_size,
	SPLIT_CHOSEN("HPKE is secure for any name of a PSK")
	SPLIT_LEN(psk_id_size, HPKE_INFO_MAX) const uint8_t *psk_id,
	size_t psk_id_size,
	SPLIT_RELEASE("whoever may use the key may read what is sent to it")
	SPLIT_LEN(size, HPKE_MESSAGE_MAX) uint8_t *message,
	SPLIT_CHOSEN("an AEAD withstands chosen ciphertexts")
	SPLIT_LEN(aad_size, HPKE_AAD_MAX) const uint8_t *aad,
	size_t aad_size,
	SPLIT_CHOSEN("an AEAD withstands chosen ciphertexts")
	SPLIT_LEN(size + 16, HPKE_SEALED_MAX) const uint8_t *sealed,
	size_t size);

/* clang-format on */

#endif
