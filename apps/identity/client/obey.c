/* Carries the authority's commands to the TA, which alone judges them. */
#include <inttypes.h>
#include <openssl/asn1t.h>
#include <split_tee.h>

#include "../../../services/identity/orders.h"
#include "../../common/der.h"
#include "own.h"

#define LABEL "IDENTITY COMMAND"

typedef struct {
	ASN1_OCTET_STRING *device;
	uint64_t number;
	uint32_t action;
	ASN1_OCTET_STRING *name;
	ASN1_OCTET_STRING *key;	      /* which may be empty */
	ASN1_OCTET_STRING *recipient; /* a fingerprint, or empty */
	ASN1_OCTET_STRING *authority;
	ASN1_OCTET_STRING *signature;
} asn1_command;

/* clang-format off */
ASN1_SEQUENCE(asn1_command) = {
	ASN1_SIMPLE(asn1_command, device, ASN1_OCTET_STRING),
	ASN1_EMBED(asn1_command, number, UINT64),
	ASN1_EMBED(asn1_command, action, UINT32),
	ASN1_SIMPLE(asn1_command, name, ASN1_OCTET_STRING),
	ASN1_SIMPLE(asn1_command, key, ASN1_OCTET_STRING),
	ASN1_SIMPLE(asn1_command, recipient, ASN1_OCTET_STRING),
	ASN1_SIMPLE(asn1_command, authority, ASN1_OCTET_STRING),
	ASN1_SIMPLE(asn1_command, signature, ASN1_OCTET_STRING),
} static_ASN1_SEQUENCE_END(asn1_command)

/* Each part is padded with zeros, as the TA takes it. */
struct order {
	/* clang-format on */
	uint8_t device[IDENTITY_FINGERPRINT_BYTES];
	uint64_t number;
	uint8_t action;
	char name[IDENTITY_NAME_MAX + 1];
	size_t name_size;
	uint8_t key[IDENTITY_PUBLIC_KEY_BYTES];
	uint8_t recipient[IDENTITY_FINGERPRINT_BYTES];
	uint8_t authority[IDENTITY_PUBLIC_KEY_BYTES];
	uint8_t signature[IDENTITY_SIGNATURE_BYTES];
};

static bool take(void *to, size_t room, const ASN1_OCTET_STRING *string)
{
	const struct bytes from = der_bytes(string);

	if (from.size && from.size <= room)
		memcpy(to, from.data, from.size);
	return from.size <= room;
}

static void read_order(struct order *order)
{
	const ASN1_ITEM *item = ASN1_ITEM_rptr(asn1_command);
	asn1_command *read = read_value(options.in, LABEL, item, "a command");
	const bool good =
		read->action >= IDENTITY_PIN &&
		read->action <= IDENTITY_RESET &&
		take(order->device, sizeof(order->device), read->device) &&
		take(order->name, IDENTITY_NAME_MAX, read->name) &&
		take(order->key, sizeof(order->key), read->key) &&
		take(order->recipient, sizeof(order->recipient),
		     read->recipient) &&
		take(order->authority, sizeof(order->authority),
		     read->authority) &&
		take(order->signature, sizeof(order->signature),
		     read->signature);

	order->number = read->number;
	order->action = read->action;
	order->name_size = der_bytes(read->name).size;
	ASN1_item_free((ASN1_VALUE *)read, item);
	if (!good)
		fail(BAD_INPUT,
		     "the command is damaged, or later than this client");
}

__attribute__((noreturn)) static void explain_refusal(const struct order *order)
{
	const struct device state = read_device();
	uint8_t signer[IDENTITY_FINGERPRINT_BYTES];

	(void)scheme_fingerprint(signer, order->authority);
	if (memcmp(order->device, state.id, sizeof(state.id)) != 0)
		fail(FAILED, "the command is for another device");
	if (memcmp(signer, state.authority, sizeof(signer)) != 0)
		fail(FAILED, "the command is not from this device's authority");
	if (order->number != state.next_command)
		fail(FAILED,
		     "the command has number %" PRIu64
		     ", and the next is %" PRIu64,
		     order->number, state.next_command);
	fail(FAILED, "the command's signature is wrong");
}

static identity_warrant_handle authorise(const struct order *order)
{
	uint8_t fingerprint[IDENTITY_FINGERPRINT_BYTES];
	identity_warrant_handle warrant = {0};
	identity_error error = IDENTITY_OK;

	/* Without a key it is zeros. */
	(void)scheme_fingerprint(fingerprint, order->key);
	error = identity_authorise(
		session(), &warrant, order->action,
		(const uint8_t *)order->name, order->name_size, fingerprint,
		order->recipient, order->authority, order->signature);
	if (error == IDENTITY_ERROR_FAILED &&
	    identity_last_status() == IDENTITY_NOT_AUTHORISED)
		explain_refusal(order);
	check(error);
	return warrant;
}

static void back_up(const struct order *order, identity_warrant_handle warrant)
{
	const identity_key_handle key = load_key();
	uint8_t enc[IDENTITY_CIPHERTEXT_BYTES];
	uint8_t sealed[IDENTITY_SEALED_SEED_BYTES];
	size_t enc_size = 0;

	options.name = order->name;
	enc_size = peer_enc_bytes(find_pinned());
	open_output(options.out, false);
	check(identity_obey_back_up(session(), enc, sealed, warrant, key));
	write_output(enc, enc_size);
	write_output(sealed, sizeof(sealed));
}

static void restore(const struct order *order, identity_warrant_handle warrant)
{
	const struct input input = open_input(own.backup);
	const char *name = options.name;
	uint8_t enc[IDENTITY_CIPHERTEXT_BYTES] = {0};
	uint8_t sealed[IDENTITY_SEALED_SEED_BYTES + 1];
	identity_key_handle opener = {0};
	identity_key_handle key = {0};
	identity_error error = identity_key_load(session(), &key, name);
	size_t enc_size = 0;

	/* The command is used up before the key is stored, so the name must be
	 * free. */
	if (error != IDENTITY_ERROR_NOT_FOUND)
		check(error ? error : IDENTITY_ERROR_EXISTS);
	options.name = own.opener;
	opener = load_key();
	options.name = name;
	enc_size = key_enc_bytes(opener);
	if (read_input(input, enc, enc_size) != enc_size ||
	    read_input(input, sealed, sizeof(sealed)) !=
		    IDENTITY_SEALED_SEED_BYTES)
		fail(FAILED, "%s is not a backup for a key like `%s`",
		     input.name, own.opener);
	error = identity_obey_restore(session(), &key, warrant, opener,
				      order->key[0], enc, sealed);
	if (error == IDENTITY_ERROR_FAILED &&
	    identity_last_status() == SPLIT_TEE_FORGED)
		fail(FAILED, "%s is damaged, or was not sealed to `%s`",
		     input.name, own.opener);
	check(error);
	check(identity_key_store(session(), key, name));
}

static void check_arguments(uint8_t action)
{
	const bool restores = action == IDENTITY_RESTORE;

	if (action == IDENTITY_BACK_UP && !options.name)
		fail(BAD_INPUT, "the command orders a backup, so obey needs "
				"the key's name");
	if (restores && (!options.name || !own.backup || !own.opener))
		fail(BAD_INPUT, "the command restores a key, so obey needs a "
				"new name, --backup and --opener");
	if (!restores && (own.backup || own.opener))
		fail(BAD_INPUT, "the command restores nothing, so obey takes "
				"no --backup or --opener");
	if (action != IDENTITY_BACK_UP &&
	    (options.out || (options.name && !restores)))
		fail(BAD_INPUT,
		     "the command orders no backup, so obey takes no %s",
		     options.out ? "--out" : "name");
}

void run_obey(void)
{
	static struct order order;
	identity_warrant_handle warrant = {0};

	read_order(&order);
	check_arguments(order.action);
	warrant = authorise(&order);
	if (order.action == IDENTITY_PIN)
		check(identity_obey_pin(session(), warrant, order.key));
	else if (order.action == IDENTITY_UNPIN)
		check(identity_obey_unpin(session(), warrant));
	else if (order.action == IDENTITY_REPLACE_AUTHORITY)
		check(identity_obey_replace_authority(session(), warrant));
	else if (order.action == IDENTITY_BACK_UP)
		back_up(&order, warrant);
	else if (order.action == IDENTITY_RESTORE)
		restore(&order, warrant);
	else
		check(identity_obey_reset(session(), warrant));
}
