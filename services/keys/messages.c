#include "messages.h"

int service_setup_sender(hpke_sender *sender, uint8_t enc[KEM_CIPHERTEXT_BYTES],
			 const service_peer *peer, uint16_t aead,
			 const uint8_t *info, size_t info_size,
			 const uint8_t *psk, size_t psk_size,
			 const uint8_t *psk_id, size_t psk_id_size)
{
	const hpke_options options = {KEM_PEER_ID(&peer->key),
				      aead,
				      info,
				      info_size,
				      psk,
				      psk_size,
				      psk_id,
				      psk_id_size};
	kem_secret secret;
	int status = 0;

	status = service_encaps(&secret, enc, peer);
	if (status)
		return status;
	return hpke_schedule(&sender->context, secret.bytes, &options);
}

int service_setup_recipient(hpke_recipient *recipient,
			    const uint8_t enc[KEM_CIPHERTEXT_BYTES],
			    const kem_key *key, uint16_t aead,
			    const uint8_t *info, size_t info_size,
			    const uint8_t *psk, size_t psk_size,
			    const uint8_t *psk_id, size_t psk_id_size)
{
	const hpke_options options = {KEM_ID(key), aead,       info,
				      info_size,   psk,	       psk_size,
				      psk_id,	   psk_id_size};
	kem_secret secret;

#ifdef KEM_IDENTITY
	const int status = keyring_decaps(secret.bytes, key, enc);

	if (status)
		return status;
#else
	kem_decaps(&secret, key, enc);
#endif
	return hpke_schedule(&recipient->context, secret.bytes, &options);
}

int service_seal_first(hpke_sender *sender, uint8_t enc[KEM_CIPHERTEXT_BYTES],
		       const service_peer *peer, uint16_t aead,
		       const uint8_t *info, size_t info_size,
		       const uint8_t *psk, size_t psk_size,
		       const uint8_t *psk_id, size_t psk_id_size,
		       uint8_t *sealed, const uint8_t *aad, size_t aad_size,
		       const uint8_t *message, size_t size)
{
	int status = 0;

	status = service_setup_sender(sender, enc, peer, aead, info, info_size,
				      psk, psk_size, psk_id, psk_id_size);
	if (status)
		return status;
	return hpke_seal(sender, sealed, aad, aad_size, message, size);
}

int service_open_first(hpke_recipient *recipient,
		       const uint8_t enc[KEM_CIPHERTEXT_BYTES],
		       const kem_key *key, uint16_t aead, const uint8_t *info,
		       size_t info_size, const uint8_t *psk, size_t psk_size,
		       const uint8_t *psk_id, size_t psk_id_size,
		       uint8_t *message, const uint8_t *aad, size_t aad_size,
		       const uint8_t *sealed, size_t size)
{
	int status = 0;

	status = service_setup_recipient(recipient, enc, key, aead, info,
					 info_size, psk, psk_size, psk_id,
					 psk_id_size);
	if (status)
		return status;
	return hpke_open(recipient, message, aad, aad_size, sealed, size);
}
