/* Provisioning: the attestation key, the authority and the lock. */
#include <inttypes.h>

#include "own.h"

static bool is_set(const uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES])
{
	static const uint8_t none[IDENTITY_FINGERPRINT_BYTES];

	return memcmp(fingerprint, none, sizeof(none)) != 0;
}

struct device read_device(void)
{
	struct device state;

	check(identity_describe_device(session(), state.id, state.authority,
				       &state.next_command));
	return state;
}

void run_provision(void)
{
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];

	open_output(options.out, false);
	if (!is_set(read_device().id))
		check(identity_provision(session()));
	check(identity_attestation_key(session(), public_key));
	write_public_key(public_key);
}

void run_authority(void)
{
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
	uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES];

	read_public_key(options.in, public_key);
	if (!scheme_signs(public_key[0]))
		fail(BAD_INPUT,
		     "an authority needs an ML-DSA key, and this is of %s",
		     scheme_of(public_key[0])->name);
	(void)scheme_fingerprint(fingerprint, public_key);
	check(identity_set_authority(session(), fingerprint));
}

static void
print_fingerprint(const char *title,
		  const uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES])
{
	if (is_set(fingerprint))
		print_hex(title, fingerprint, IDENTITY_FINGERPRINT_BYTES);
	else
		print("%s: none\n", title);
}

void run_device(void)
{
	const struct device state = read_device();

	print_fingerprint("device", state.id);
	print_fingerprint("authority", state.authority);
	print("next command: %" PRIu64 "\n", state.next_command);
}

void run_lock_device(void)
{
	const bool has_authority = is_set(read_device().authority);

	/* An authority can pin a peer later. */
	options.no_peers |= has_authority;
	run_lock();
	if (!has_authority)
		(void)fputs(PROGRAM ": the device has no authority, so it can "
				    "never be changed or reset\n",
			    stderr);
}
