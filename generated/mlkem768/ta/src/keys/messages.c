#include "messages.h"

#include "../split_parts.h"

int service_encaps_cached(mlkem_secret *secret, uint8_t *c,
			  const service_peer *peer,
			  struct split_cache_peer *split_peer_cache);

int service_setup_sender_cached(hpke_sender *sender, uint8_t *enc,
				const service_peer *peer, uint16_t aead,
				const uint8_t *info, size_t info_size,
				const uint8_t *psk, size_t psk_size,
				const uint8_t *psk_id, size_t psk_id_size,
				struct split_cache_peer *split_peer_cache);

/* service_setup_sender(), with the work that depends only on a handle done once. */
int service_setup_sender_cached(hpke_sender *sender, uint8_t *enc,
				const service_peer *peer, uint16_t aead,
				const uint8_t *info, size_t info_size,
				const uint8_t *psk, size_t psk_size,
				const uint8_t *psk_id, size_t psk_id_size,
				struct split_cache_peer *split_peer_cache)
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
	__builtin_memset(&secret, 0, sizeof(secret));
	int status = 0;

	status = service_encaps_cached(&secret, enc, peer, split_peer_cache);
	if (status)
		return status;
	return hpke_schedule(&sender->context, secret.bytes, &options);
}

void mlkem_decaps_cached(mlkem_secret *secret, const mlkem_key *key,
			 const uint8_t *c,
			 struct split_cache_key *split_key_cache);

int service_setup_recipient_cached(hpke_recipient *recipient,
				   const uint8_t *enc, const mlkem_key *key,
				   uint16_t aead, const uint8_t *info,
				   size_t info_size, const uint8_t *psk,
				   size_t psk_size, const uint8_t *psk_id,
				   size_t psk_id_size,
				   struct split_cache_key *split_key_cache);

/* service_setup_recipient(), with the work that depends only on a handle done once. */
int service_setup_recipient_cached(hpke_recipient *recipient,
				   const uint8_t *enc, const mlkem_key *key,
				   uint16_t aead, const uint8_t *info,
				   size_t info_size, const uint8_t *psk,
				   size_t psk_size, const uint8_t *psk_id,
				   size_t psk_id_size,
				   struct split_cache_key *split_key_cache)
{
	const hpke_options options = {KEM_ID(key), aead,       info,
				      info_size,   psk,	       psk_size,
				      psk_id,	   psk_id_size};
	kem_secret secret;

	mlkem_decaps_cached(&secret, key, enc, split_key_cache);
	return hpke_schedule(&recipient->context, secret.bytes, &options);
}

int service_seal_first_cached(hpke_sender *sender, uint8_t *enc,
			      const service_peer *peer, uint16_t aead,
			      const uint8_t *info, size_t info_size,
			      const uint8_t *psk, size_t psk_size,
			      const uint8_t *psk_id, size_t psk_id_size,
			      uint8_t *sealed, const uint8_t *aad,
			      size_t aad_size, const uint8_t *message,
			      size_t size,
			      struct split_cache_peer *split_peer_cache);

/* service_seal_first(), with the work that depends only on a handle done once. */
int service_seal_first_cached(hpke_sender *sender, uint8_t *enc,
			      const service_peer *peer, uint16_t aead,
			      const uint8_t *info, size_t info_size,
			      const uint8_t *psk, size_t psk_size,
			      const uint8_t *psk_id, size_t psk_id_size,
			      uint8_t *sealed, const uint8_t *aad,
			      size_t aad_size, const uint8_t *message,
			      size_t size,
			      struct split_cache_peer *split_peer_cache)
{
	int status = 0;

	status = service_setup_sender_cached(sender, enc, peer, aead, info, info_size,
				      psk, psk_size, psk_id, psk_id_size, split_peer_cache);
	if (status)
		return status;
	return hpke_seal(sender, sealed, aad, aad_size, message, size);
}

int service_open_first_cached(hpke_recipient *recipient, const uint8_t *enc,
			      const mlkem_key *key, uint16_t aead,
			      const uint8_t *info, size_t info_size,
			      const uint8_t *psk, size_t psk_size,
			      const uint8_t *psk_id, size_t psk_id_size,
			      uint8_t *message, const uint8_t *aad,
			      size_t aad_size, const uint8_t *sealed,
			      size_t size,
			      struct split_cache_key *split_key_cache);

/* service_open_first(), with the work that depends only on a handle done once. */
int service_open_first_cached(hpke_recipient *recipient, const uint8_t *enc,
			      const mlkem_key *key, uint16_t aead,
			      const uint8_t *info, size_t info_size,
			      const uint8_t *psk, size_t psk_size,
			      const uint8_t *psk_id, size_t psk_id_size,
			      uint8_t *message, const uint8_t *aad,
			      size_t aad_size, const uint8_t *sealed,
			      size_t size,
			      struct split_cache_key *split_key_cache)
{
	int status = 0;

	status = service_setup_recipient_cached(recipient, enc, key, aead, info,
					 info_size, psk, psk_size, psk_id,
					 psk_id_size, split_key_cache);
	if (status)
		return status;
	return hpke_open(recipient, message, aad, aad_size, sealed, size);
}
