/*
 * A command's number is used up only once it has had its effect. So a host that
 * makes it fail cannot skip it, and each effect must be safe to repeat.
 */
#include "orders.h"

#include "../keys/messages.h"
#include "device.h"

#define TEXT(array) (const uint8_t *)(array), sizeof(array) - 1

static const char command_context[] = "identity-command-v1";
static const char backup_info[] = "identity-backup-v1";

int order_mu(uint8_t mu[MLDSA_MU_BYTES], uint8_t action, const uint8_t *name,
	     size_t name_size,
	     const uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES],
	     const uint8_t recipient[IDENTITY_FINGERPRINT_BYTES],
	     const uint8_t authority[IDENTITY_PUBLIC_KEY_BYTES])
{
	enum {
		NUMBER = 32,
		ACTION = 40,
		FINGERPRINT = 41,
		RECIPIENT = 73,
		NAME = 105
	};
	uint8_t message[NAME + SPLIT_NAME_MAX] = {0};
	uint8_t key_hash[MLDSA_KEY_HASH_BYTES];

	if (!scheme_signs(authority[0]))
		return IDENTITY_WRONG_TYPE;
	memcpy(message, device.id, sizeof(device.id));
	for (size_t i = 0; i < 8; i++)
		message[NUMBER + i] =
			(uint8_t)(device.next_command >> (56 - 8 * i));
	message[ACTION] = action;
	memcpy(&message[FINGERPRINT], fingerprint, IDENTITY_FINGERPRINT_BYTES);
	memcpy(&message[RECIPIENT], recipient, IDENTITY_FINGERPRINT_BYTES);
	for (size_t i = 0; i < name_size; i++)
		message[NAME + i] = name[i];
	scheme_key_hash(key_hash, authority);
	return mldsa_mu(mu, key_hash, TEXT(command_context), message,
			NAME + name_size);
}

static bool has_fingerprint(const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES],
			    const uint8_t wanted[IDENTITY_FINGERPRINT_BYTES])
{
	uint8_t found[IDENTITY_FINGERPRINT_BYTES] = {0};

	return !scheme_fingerprint(found, public_key) &&
	       same_fingerprint(found, wanted);
}

int order_authorise(order_warrant *warrant, uint8_t action, const uint8_t *name,
		    size_t name_size,
		    const uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES],
		    const uint8_t recipient[IDENTITY_FINGERPRINT_BYTES],
		    const uint8_t authority[IDENTITY_PUBLIC_KEY_BYTES],
		    const uint8_t signature[IDENTITY_SIGNATURE_BYTES])
{
	uint8_t mu[MLDSA_MU_BYTES] = {0};

	if (!has_fingerprint(authority, device.authority) ||
	    order_mu(mu, action, name, name_size, fingerprint, recipient,
		     authority) ||
	    !scheme_verify(signature, authority, mu))
		return IDENTITY_NOT_AUTHORISED;
	warrant->number = device.next_command;
	warrant->action = action;
	warrant->name_size = (uint8_t)name_size;
	for (size_t i = 0; i < name_size; i++)
		warrant->name[i] = name[i];
	memcpy(warrant->fingerprint, fingerprint, sizeof(warrant->fingerprint));
	memcpy(warrant->recipient, recipient, sizeof(warrant->recipient));
	return 0;
}

static bool allows(const order_warrant *warrant, uint8_t action)
{
	return warrant->number == device.next_command &&
	       warrant->action == action;
}

static int conclude(int status)
{
	if (!status)
		device.next_command++;
	return status;
}

int obey_pin(const order_warrant *warrant,
	     const uint8_t ek[IDENTITY_PUBLIC_KEY_BYTES])
{
	if (!allows(warrant, IDENTITY_PIN))
		return IDENTITY_NOT_AUTHORISED;
	if (!has_fingerprint(ek, warrant->fingerprint))
		return IDENTITY_OTHER_KEY;
	return conclude(
		service_override_pin(warrant->name, warrant->name_size, ek));
}

int obey_unpin(const order_warrant *warrant)
{
	if (!allows(warrant, IDENTITY_UNPIN))
		return IDENTITY_NOT_AUTHORISED;
	return conclude(
		service_override_pin(warrant->name, warrant->name_size, NULL));
}

int obey_replace_authority(const order_warrant *warrant)
{
	if (!allows(warrant, IDENTITY_REPLACE_AUTHORITY))
		return IDENTITY_NOT_AUTHORISED;
	memcpy(device.authority, warrant->fingerprint,
	       sizeof(device.authority));
	return conclude(0);
}

static int check_named(const identity_key *key, const order_warrant *warrant)
{
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
	const int status = keyring_public_half(public_key, key);

	if (status)
		return status;
	return has_fingerprint(public_key, warrant->fingerprint)
		       ? 0
		       : IDENTITY_OTHER_KEY;
}

int obey_back_up(uint8_t enc[IDENTITY_CIPHERTEXT_BYTES],
		 uint8_t sealed[IDENTITY_SEALED_SEED_BYTES],
		 const order_warrant *warrant, const identity_key *key)
{
	hpke_sender sender;
	service_peer peer;
	int status = 0;

	if (!allows(warrant, IDENTITY_BACK_UP))
		return IDENTITY_NOT_AUTHORISED;
	/* Until the lock, root could name any authority. */
	if (!service_is_locked())
		return IDENTITY_NOT_LOCKED;
	if (key->use != IDENTITY_MAY_LEAVE)
		return IDENTITY_WRONG_USE;
	status = check_named(key, warrant);
	if (status)
		return status;
	status = service_find_pinned(&peer, warrant->name, warrant->name_size);
	if (status)
		return status;
	/* Root may have pinned another key under that name. */
	if (!has_fingerprint(peer.key.ek, warrant->recipient))
		return IDENTITY_OTHER_KEY;
	return conclude(service_seal_first(
		&sender, enc, &peer, HPKE_AES_256_GCM, TEXT(backup_info), NULL,
		0, NULL, 0, sealed, NULL, 0, key->seed, sizeof(key->seed)));
}

int obey_restore(identity_key *key, const order_warrant *warrant,
		 const identity_key *opener, uint8_t type,
		 const uint8_t enc[IDENTITY_CIPHERTEXT_BYTES],
		 const uint8_t sealed[IDENTITY_SEALED_SEED_BYTES])
{
	hpke_recipient recipient;
	identity_key usable = *opener;
	int status = 0;

	if (!allows(warrant, IDENTITY_RESTORE))
		return IDENTITY_NOT_AUTHORISED;
	if (!service_is_locked())
		return IDENTITY_NOT_LOCKED;
	if (opener->use != IDENTITY_OPENS_BACKUPS)
		return IDENTITY_WRONG_USE;
	usable.use = IDENTITY_STAYS;
	status = service_open_first(&recipient, enc, &usable, HPKE_AES_256_GCM,
				    TEXT(backup_info), NULL, 0, NULL, 0,
				    key->seed, NULL, 0, sealed,
				    sizeof(key->seed));
	if (status)
		return status;
	key->era = device.era;
	key->type = type;
	key->origin = IDENTITY_RESTORED;
	key->use = IDENTITY_MAY_LEAVE;
	/* Anyone can seal to the opener, so only the fingerprint says whose it
	 * is. */
	return conclude(check_named(key, warrant));
}

int obey_reset(const order_warrant *warrant)
{
	if (!allows(warrant, IDENTITY_RESET))
		return IDENTITY_NOT_AUTHORISED;
	return conclude(device_reset());
}
