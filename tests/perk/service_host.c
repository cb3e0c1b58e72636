/* Answers requests through a shipped service. Keys stay in secure storage. */
#include "../../services/perk/sets.h"
#include "../support/requests.h"

#ifdef PERK_SHORT
#include <perk-128-short-3.h>
#define API(name) perk_128_short_3_##name
#else
#include <perk-128-fast-3.h>
#define API(name) perk_128_fast_3_##name
#endif

static API(session) * session;

static void must(API(error) error)
{
	if (error) {
		(void)fprintf(stderr, "%s\n", API(strerror)(error));
		exit(1);
	}
}

static void keygen(void)
{
	uint8_t pk[PERK_PUBLIC_KEY_BYTES];
	API(key_handle) key = {0};

	must(API(keygen)(session, &key, pk));
	must(API(key_store)(session, key, "signer"));
	reply(0, 1);
	give(pk, sizeof(pk));
}

static void sign(void)
{
	uint8_t pk[PERK_PUBLIC_KEY_BYTES];
	uint8_t signature[PERK_SIGNATURE_BYTES];
	API(key_handle) key = {0};

	must(API(key_load)(session, &key, "signer"));
	must(API(public_key)(session, pk, key));

	const API(error) error = API(sign)(session, signature, key, BYTES(1));

	reply(error, error ? 0 : 2);
	if (error)
		return;
	give(pk, sizeof(pk));
	give(signature, sizeof(signature));
}

/* With no session, so that no call can reach the TA. */
static void verify(void)
{
	const API(error) error =
		API(verify)(NULL, field[1].bytes, field[2].bytes, BYTES(3));

	reply(error ? API(last_status)() : 0, 0);
}

int main(void)
{
	must(API(open_session)(&session));
	while (next_request()) {
		if (asks("keygen"))
			keygen();
		else if (asks("sign"))
			sign();
		else
			verify();
	}
	API(close_session)(session);
	return 0;
}
