/* A PERK service: each round makes a key, signs 32 bytes and verifies. */
#include <subject.h>

#include "../services/perk/sets.h"
#include "measure.h"

static subject_session *s;

void bench_prepare(void)
{
	PREPARE(subject_open_session(&s));
}

void bench_round(void)
{
	static const uint8_t message[32];
	static uint8_t pk[PERK_PUBLIC_KEY_BYTES];
	static uint8_t signature[PERK_SIGNATURE_BYTES];
	subject_key_handle key = {0};

	MEASURE("", "keygen", subject_keygen(s, &key, pk));
	MEASURE("", "sign",
		subject_sign(s, signature, key, message, sizeof(message)));
	MEASURE("", "verify",
		subject_verify(s, signature, pk, message, sizeof(message)));
	PREPARE(subject_key_close(s, key));
}
