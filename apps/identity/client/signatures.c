/* Signs and verifies. The host hashes the message, which may have any length.
 */
#include <string.h>

#include "own.h"

void start_mu(mldsa_mu_state *state,
	      const uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES])
{
	uint8_t key_hash[MLDSA_KEY_HASH_BYTES];

	if (!scheme_signs(public_key[0]))
		fail(FAILED, "%s", status_words(IDENTITY_WRONG_TYPE));
	scheme_key_hash(key_hash, public_key);
	if (mldsa_mu_start(state, key_hash, (const uint8_t *)own.context,
			   strlen(own.context)))
		fail(BAD_INPUT, "--context takes at most %d bytes",
		     MLDSA_CONTEXT_MAX);
}

static void add_input(mldsa_mu_state *state, struct input input)
{
	uint8_t piece[MLDSA_PIECE_MAX];
	size_t size = 0;

	do {
		size = read_input(input, piece, sizeof(piece));
		(void)mldsa_mu_add(state, piece, size);
	} while (size == sizeof(piece));
}

struct bytes sign_mu(identity_key_handle key, const mldsa_mu_state *state)
{
	static uint8_t signature[IDENTITY_SIGNATURE_BYTES];
	uint8_t mu[MLDSA_MU_BYTES];

	(void)mldsa_mu_finish(mu, state);
	check(identity_sign(session(), signature, key, mu));
	return (struct bytes){signature,
			      scheme_of(describe(key).type)->output_bytes};
}

void run_sign(void)
{
	const struct input input = open_input(options.in);
	const identity_key_handle key = load_key();
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
	mldsa_mu_state state;
	struct bytes signature;

	check(identity_public_key(session(), public_key, key));
	start_mu(&state, public_key);
	open_output(options.out, false);
	add_input(&state, input);
	signature = sign_mu(key, &state);
	write_output(signature.data, signature.size);
}

void run_verify(void)
{
	uint8_t public_key[IDENTITY_PUBLIC_KEY_BYTES];
	uint8_t signature[IDENTITY_SIGNATURE_BYTES + 1];
	uint8_t mu[MLDSA_MU_BYTES];
	const identity_scheme *scheme = NULL;
	mldsa_mu_state state;

	if (!options.name == !own.key || !own.signature)
		fail(BAD_INPUT,
		     "verify needs --signature, and a key's name or --key");
	if (is_standard(options.in) + is_standard(own.signature) +
		    (own.key && is_standard(own.key)) >
	    1)
		fail(BAD_INPUT, "only one input can be standard input");
	if (own.key)
		read_public_key(own.key, public_key);
	else
		check(identity_public_key(session(), public_key, load_key()));
	start_mu(&state, public_key);
	scheme = scheme_of(public_key[0]);
	if (read_input(open_input(own.signature), signature,
		       sizeof(signature)) != scheme->output_bytes)
		fail(FAILED,
		     "the signature is wrong: one of %s has %d raw bytes",
		     scheme->name, scheme->output_bytes);
	add_input(&state, open_input(options.in));
	(void)mldsa_mu_finish(mu, &state);
	if (!scheme_verify(signature, public_key, mu))
		fail(FAILED, "the signature is wrong, or is for another "
			     "message, key or --context");
}
