/* A service with the API of spec/parts/key-service.split. */
#include <string.h>
#include <subject.h>

#include "../src/mlkem/params.h"
#include "measure.h"

#define BATCH 16

static subject_session *s;
static uint8_t ek[BATCH][MLKEM_PUBLIC_KEY_BYTES];
static uint8_t c[BATCH][MLKEM_CIPHERTEXT_BYTES];

void bench_prepare(void)
{
	PREPARE(subject_open_session(&s));
}

static void compare_and_close(subject_secret_handle sent,
			      subject_secret_handle received)
{
	uint8_t tags[2][32];

	PREPARE(subject_confirm(s, tags[0], sent, NULL, 0));
	PREPARE(subject_confirm(s, tags[1], received, NULL, 0));
	require(!memcmp(tags[0], tags[1], 32), "the secrets agree");
	PREPARE(subject_secret_close(s, sent));
	PREPARE(subject_secret_close(s, received));
}

static void exchange(const char *series, subject_key_handle key,
		     subject_peer_handle peer)
{
	subject_secret_handle sent = {0};
	subject_secret_handle received = {0};

	MEASURE(series, "encaps", subject_encaps(s, &sent, c[0], peer));
	MEASURE(series, "decaps", subject_decaps(s, &received, key, c[0]));
	compare_and_close(sent, received);
}

#ifdef WITH_BATCHES
static void exchange_batch(subject_key_handle key, subject_peer_handle peer)
{
	subject_secret_handle sent[BATCH];
	subject_secret_handle received[BATCH];
	subject_encaps_call encaps[BATCH];
	subject_decaps_call decaps[BATCH];

	for (size_t i = 0; i < BATCH; i++) {
		encaps[i] = (subject_encaps_call){
			.secret = &sent[i], .c = c[i], .peer = peer};
		decaps[i] = (subject_decaps_call){
			.secret = &received[i], .key = key, .c = c[i]};
	}
	MEASURE_MANY("_batch", "encaps", BATCH,
		     subject_encaps_batch(s, encaps, BATCH));
	MEASURE_MANY("_batch", "decaps", BATCH,
		     subject_decaps_batch(s, decaps, BATCH));
	for (size_t i = 0; i < BATCH; i++)
		compare_and_close(sent[i], received[i]);
}

static void keygen_batch(void)
{
	subject_key_handle keys[BATCH];
	subject_keygen_call calls[BATCH];

	for (size_t i = 0; i < BATCH; i++)
		calls[i] = (subject_keygen_call){.key = &keys[i], .ek = ek[i]};
	MEASURE_MANY("_batch", "keygen", BATCH,
		     subject_keygen_batch(s, calls, BATCH));
	for (size_t i = 0; i < BATCH; i++)
		PREPARE(subject_key_close(s, keys[i]));
}
#endif

/*
 * The rest of a round draws an even number of the 32-byte units of the TA's
 * pool of entropy. With this one, a refill falls on each draw equally often.
 */
static void shift_refills(subject_peer_handle peer)
{
	subject_secret_handle spare = {0};

	PREPARE(subject_encaps(s, &spare, c[0], peer));
	PREPARE(subject_secret_close(s, spare));
}

void bench_round(void)
{
	subject_key_handle key = {0};
	subject_peer_handle peer = {0};

	MEASURE("", "keygen", subject_keygen(s, &key, ek[0]));
	PREPARE(subject_import_peer(s, &peer, ek[0]));
	exchange("_cold", key, peer);
	exchange("", key, peer);
#ifdef WITH_BATCHES
	exchange_batch(key, peer);
#endif
	shift_refills(peer);
	PREPARE(subject_peer_close(s, peer));
	PREPARE(subject_key_close(s, key));
#ifdef WITH_BATCHES
	keygen_batch();
#endif
}
