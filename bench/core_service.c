/* A service with no peer handles: mlkem512-core, -passive or -published. */
#define SUBJECT_ACCEPT_PASSIVE_HOST
#define SUBJECT_ACCEPT_UNSOUND

#include <string.h>
#include <subject.h>

#include "../src/mlkem/params.h"
#include "measure.h"

static subject_session *s;

void bench_prepare(void)
{
	PREPARE(subject_open_session(&s));
}

#ifdef SUBJECT_SECRET_QUOTA
typedef subject_secret_handle secret;

static void reveal(uint8_t out[32], const secret *held)
{
	PREPARE(subject_confirm(s, out, *held, NULL, 0));
	PREPARE(subject_secret_close(s, *held));
}
#else
typedef subject_mlkem_secret secret;

static void reveal(uint8_t out[32], const secret *released)
{
	memcpy(out, released->bytes, 32);
}
#endif

void bench_round(void)
{
	static uint8_t ek[MLKEM_PUBLIC_KEY_BYTES];
	static uint8_t c[MLKEM_CIPHERTEXT_BYTES];
	subject_key_handle key = {0};
	secret sent;
	secret received;
	uint8_t shown[2][32];

	MEASURE("", "keygen", subject_keygen(s, &key, ek));
	MEASURE("", "encaps", subject_encaps_to(s, &sent, c, ek));
	MEASURE("", "decaps", subject_decaps(s, &received, key, c));
	reveal(shown[0], &sent);
	reveal(shown[1], &received);
	require(!memcmp(shown[0], shown[1], 32), "the secrets agree");
	PREPARE(subject_key_close(s, key));
}
