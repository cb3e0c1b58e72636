#include "device.h"

#include "../keys/keys.h"

SPLIT_STORE(key, identity_key);

device_state device;

/* The service owns this object, so no client can load it. */
static const uint8_t key_name[] = {'a', 't', 't', 'e', 's', 't'};

bool same_fingerprint(const uint8_t a[IDENTITY_FINGERPRINT_BYTES],
		      const uint8_t b[IDENTITY_FINGERPRINT_BYTES])
{
	int difference = 0;

	for (size_t i = 0; i < IDENTITY_FINGERPRINT_BYTES; i++)
		difference |= a[i] ^ b[i];
	return !difference;
}

static bool is_provisioned(void)
{
	static const uint8_t none[IDENTITY_FINGERPRINT_BYTES];

	return !same_fingerprint(device.id, none);
}

int device_find_key(identity_key *key)
{
	const int status = split_find_key(key, key_name, sizeof(key_name));

	if (!is_provisioned() || status == SPLIT_STORE_NOT_FOUND)
		return IDENTITY_NOT_PROVISIONED;
	return status ? status : keyring_check_key(key);
}

int device_attestation_key(uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES])
{
	identity_key key;
	const int status = device_find_key(&key);

	if (status)
		return status;
	scheme_public_key(public_key, IDENTITY_ML_DSA_65, key.seed);
	return 0;
}

int device_provision(void)
{
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
	identity_key key = {0};
	int status = 0;

	if (service_is_locked())
		return SERVICE_LOCKED;
	if (is_provisioned())
		return 0;
	/* A power cut may have left a key that the device never took as its
	 * own. */
	status = split_remove_key(key_name, sizeof(key_name));
	if (status && status != SPLIT_STORE_NOT_FOUND)
		return status;
	(void)keyring_make_key(&key, IDENTITY_ML_DSA_65, IDENTITY_STAYS);
	status = split_keep_key(&key, key_name, sizeof(key_name));
	if (status)
		return status;
	scheme_public_key(public_key, IDENTITY_ML_DSA_65, key.seed);
	return scheme_fingerprint(device.id, public_key);
}

int device_set_authority(const uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES])
{
	if (service_is_locked())
		return SERVICE_LOCKED;
	/* Commands are bound to the device by its id. */
	if (!is_provisioned())
		return IDENTITY_NOT_PROVISIONED;
	memcpy(device.authority, fingerprint, sizeof(device.authority));
	device.next_command++;
	return 0;
}

void device_describe(uint8_t id[IDENTITY_FINGERPRINT_BYTES],
		     uint8_t authority[IDENTITY_FINGERPRINT_BYTES],
		     uint64_t *next_command)
{
	memcpy(id, device.id, sizeof(device.id));
	memcpy(authority, device.authority, sizeof(device.authority));
	*next_command = device.next_command;
}

int device_reset(void)
{
	int status = 0;

	/* This is saved first, and alone ends every key, open handles too. */
	device.era++;
	status = split_remove_every_key();
	status = status ? status : service_forget_peers();
	if (status)
		return status;
	device = (device_state){.next_command = device.next_command,
				.era = device.era};
	service_unlock();
	return 0;
}
