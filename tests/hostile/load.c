/*
 * usage: load OPERATIONS <(seed, ciphertext, tag)
 * Eight threads make at least that many calls, and check every result. Half of
 * them share a session. It prints the number of calls, not counting closes.
 */
#include <malloc.h>
#include <mlkem768.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREADS 8

#define REQUIRE(holds) require(holds, #holds)
#define CALL(call) (REQUIRE((call) == MLKEM768_OK), calls++)

static struct {
	uint8_t seed[64];
	uint8_t ciphertext[1088];
	uint8_t tag[32];
} known;

static mlkem768_session *common;
static long wanted;
static atomic_long calls;
static pthread_barrier_t together;

static void require(int holds, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "not so: %s (last TEE result %#x)\n", what,
		mlkem768_last_tee_result());
	exit(1);
}

static void take_tag(mlkem768_session *session, mlkem768_secret_handle secret,
		     uint8_t tag[32])
{
	CALL(mlkem768_confirm(session, tag, secret, NULL, 0));
	REQUIRE(!mlkem768_secret_close(session, secret));
}

static void known_answer(mlkem768_session *session)
{
	mlkem768_key_handle key;
	mlkem768_secret_handle secret;
	uint8_t tag[32];

	CALL(mlkem768_import_key(session, &key, known.seed));
	CALL(mlkem768_decaps(session, &secret, key, known.ciphertext));
	take_tag(session, secret, tag);
	REQUIRE(!memcmp(tag, known.tag, sizeof(tag)));
	REQUIRE(!mlkem768_key_close(session, key));
}

static void round_trip(mlkem768_session *session)
{
	mlkem768_key_handle key;
	mlkem768_peer_handle peer;
	mlkem768_secret_handle secret;
	mlkem768_sender_handle sender;
	mlkem768_recipient_handle recipient;
	uint8_t ek[1184];
	uint8_t c[1088];
	uint8_t tags[2][32];
	uint8_t sealed[32 + 16];

	CALL(mlkem768_keygen(session, &key, ek));
	CALL(mlkem768_import_peer(session, &peer, ek));
	CALL(mlkem768_encaps(session, &secret, c, peer));
	take_tag(session, secret, tags[0]);
	CALL(mlkem768_decaps(session, &secret, key, c));
	take_tag(session, secret, tags[1]);
	REQUIRE(!memcmp(tags[0], tags[1], 32));

	CALL(mlkem768_seal_first(session, &sender, c, peer, 2, NULL, 0, NULL, 0,
				 NULL, 0, sealed, NULL, 0, ek, 32));
	CALL(mlkem768_open_first(session, &recipient, c, key, 2, NULL, 0, NULL,
				 0, NULL, 0, tags[0], NULL, 0, sealed, 32));
	REQUIRE(!memcmp(tags[0], ek, 32));
	REQUIRE(!mlkem768_sender_close(session, sender));
	REQUIRE(!mlkem768_recipient_close(session, recipient));
	REQUIRE(!mlkem768_peer_close(session, peer));
	REQUIRE(!mlkem768_key_close(session, key));
}

/* The process's heap, while all of its threads stand still. */
static size_t heap_in_use(void)
{
	size_t used = 0;

	pthread_barrier_wait(&together);
	used = mallinfo2().uordblks;
	pthread_barrier_wait(&together);
	return used;
}

static void *work(void *shared)
{
	mlkem768_session *session = shared;
	size_t before = 0;

	if (!shared)
		REQUIRE(!mlkem768_open_session(&session));
	known_answer(session);
	before = heap_in_use();
	while (calls < wanted) {
		round_trip(session);
		known_answer(session);
	}
	REQUIRE(heap_in_use() == before);
	if (!shared)
		mlkem768_close_session(session);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[THREADS];

	REQUIRE(argc == 2 && fread(&known, sizeof(known), 1, stdin));
	wanted = strtol(argv[1], NULL, 10);
	REQUIRE(!pthread_barrier_init(&together, NULL, THREADS));
	REQUIRE(!mlkem768_open_session(&common));
	for (int i = 0; i < THREADS; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, work,
					i % 2 ? common : NULL));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	mlkem768_close_session(common);
	printf("%ld\n", calls);
	return 0;
}
