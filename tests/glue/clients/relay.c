#define RELAY_ACCEPT_PASSIVE_HOST
#include <relay.h>

#include "check.h"

static relay_session *session;

static void two_calls(void)
{
	const uint8_t label[3] = {1, 2, 3};
	relay_key_handle key = {0};
	uint8_t seed[8];
	uint8_t made[16];
	uint8_t derived[16];

	/* derive() refuses one seed in 256. */
	do {
		relay_key_close(session, key);
		CHECK(!relay_generate(session, &key, seed, made, label, 3));
	} while (seed[0] == 0xff);
	CHECK(!relay_derive(session, derived, key, seed));
	for (size_t i = 0; i < 3; i++)
		derived[i] += label[i];
	CHECK(!memcmp(made, derived, 16));
}

static void failure_between_calls(void)
{
	const uint8_t weak[1] = {0xff};
	const uint8_t zeros[16] = {0};
	relay_key_handle key = {0};
	uint8_t seed[8] = {0};
	uint8_t made[16] = {0};

	for (int i = 0; i < 40; i++)
		CHECK(relay_generate(session, &key, seed, made, weak, 1) ==
		      RELAY_ERROR_FAILED);
	CHECK(relay_last_status() == 9 && !key.id);
	CHECK(!memcmp(seed, zeros, 8) && !memcmp(made, zeros, 16));
	for (int i = 0; i < RELAY_KEY_QUOTA; i++)
		CHECK(!relay_generate(session, &key, seed, made, NULL, 0));
}

static void cut_batch(void)
{
	relay_derive_call calls[7];
	relay_key_handle key = {0};
	uint8_t seeds[7][8] = {{1}, {0xff}, {3}, {4}, {5}, {6}, {0xff}};
	uint8_t outs[7][16];
	uint8_t seed[8];
	uint8_t single[16];

	CHECK(!relay_generate(session, &key, seed, single, NULL, 0));
	for (size_t i = 0; i < 7; i++)
		calls[i] = (relay_derive_call){
			.out = outs[i], .k = key, .seed = seeds[i]};
	CHECK(relay_derive_batch(session, calls, 7) == RELAY_ERROR_FAILED);
	for (size_t i = 0; i < 7; i++) {
		CHECK(calls[i].error ==
		      relay_derive(session, single, key, seeds[i]));
		CHECK(calls[i].status == (seeds[i][0] == 0xff ? 9 : 0));
		CHECK(calls[i].error || !memcmp(outs[i], single, 16));
	}
}

int main(int argc, char **argv)
{
	static const struct test_case cases[] = {
		CASE(two_calls),
		CASE(failure_between_calls),
		CASE(cut_batch),
		{0},
	};

	for (int i = 1; i < argc; i++) {
		CHECK(!relay_open_session(&session));
		run_case(cases, argv[i]);
		relay_close_session(session);
	}
	return 0;
}
