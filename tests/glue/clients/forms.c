#include <forms.h>
#include <pthread.h>
#include <split_client.h>

#include "check.h"

static forms_session *session;
static const uint8_t text[300] = "some text to tag";

static void stir(uint8_t *state, size_t size)
{
	uint8_t carry = 1;

	for (size_t i = 0; i < 3 * size; i++) {
		carry = (uint8_t)((carry << 3 | carry >> 5) +
				  state[i % size] * 167);
		state[i % size] = carry;
	}
}

static void fill(uint8_t bytes[32], uint8_t first)
{
	for (size_t i = 0; i < 32; i++)
		bytes[i] = (uint8_t)(first + 11 * i);
}

static forms_key_handle known_key(forms_session *owner, uint8_t first)
{
	forms_key_handle key = {0};
	uint8_t bytes[32];

	fill(bytes, first);
	CHECK(!forms_import(owner, &key, bytes));
	return key;
}

static bool is_tag(const uint8_t tag[16], const uint8_t key[32], size_t size)
{
	uint8_t table[256];
	uint8_t expected[16];

	for (size_t i = 0; i < 256; i++)
		table[i] = key[i % 32];
	stir(table, 256);
	for (size_t i = 0; i < 16; i++)
		expected[i] = table[16 * i];
	for (size_t i = 0; i < size; i++)
		expected[i % 16] ^= text[i];
	stir(expected, 16);
	return !memcmp(tag, expected, 16);
}

static bool holds(forms_key_handle key, const uint8_t bytes[32])
{
	uint8_t tag[16];

	return !forms_tag(session, tag, key, text, 5) && is_tag(tag, bytes, 5);
}

static void scalars(void)
{
	int64_t sum = 0;
	uint32_t twice = 0;

	CHECK(!forms_scalars(session, -100, 60000, -70000, 1ULL << 40, true, 5,
			     -2.5, &sum));
	CHECK(sum == -100 + 60000 - 70000 + (1LL << 40) + 1 + 5 - 2);
	CHECK(forms_scalars(session, 0, 0, 0, 0, false, 0, 0, NULL) ==
	      FORMS_ERROR_ARGUMENT);
	CHECK(!forms_outside(session, 21, &twice) && twice == 42);
}

static void records(void)
{
	const forms_point point = {.x = -3, .visible = true, .weight = 99};
	const uint16_t rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
	forms_shape in = {.low = 5, .high = 1500, .either.real = 1.5F};
	forms_shape out = {.corners[0].x = 77};
	forms_point result = {0};
	uint16_t columns[3][2];

	in.corners[0].weight = -8;
	in.corners[1].visible = true;
	CHECK(!forms_records(session, point, &in, &out, &result));
	CHECK(out.low == 5 && out.high == 1501 && out.either.real == 3.0F);
	CHECK(out.corners[1].weight == -8 && out.corners[1].visible);
	CHECK(out.corners[0].x == 0);
	CHECK(result.x == -2 && result.visible && result.weight == -99);
	CHECK(!forms_grid(session, columns, rows));
	CHECK(columns[0][1] == 4 && columns[2][0] == 3);
}

static void lengths(void)
{
	const bool flags[4] = {true};
	uint32_t out[41];

	memset(out, 0xee, sizeof(out));
	CHECK(!forms_lengths(session, out, flags, 6, 7));
	CHECK(out[0] == 1 && out[39] == 40 && out[40] == 0xeeeeeeee);
	CHECK(!forms_lengths(session, NULL, flags, 1, 2));
	CHECK(forms_lengths(session, NULL, flags, 1, 3) ==
	      FORMS_ERROR_ARGUMENT);
	CHECK(forms_lengths(session, out, flags, 43, 1) ==
	      FORMS_ERROR_ARGUMENT);
	CHECK(forms_lengths(session, out, flags, 1, 1) == FORMS_ERROR_ARGUMENT);
	CHECK(forms_lengths(session, out, flags, -2, 255) ==
	      FORMS_ERROR_ARGUMENT);
}

static void set_lengths(void)
{
	uint8_t out[64] = {0};
	size_t size = 99;

	CHECK(!forms_sets(session, out, &size, 64, 3));
	CHECK(size == 3 && out[2] == 0xaa && out[3] == 0);
	/* What the last call wrote past its length is gone. */
	CHECK(!forms_sets(session, out, &size, 1, 64));
	CHECK(size == 64 && out[0] == 0xaa && out[1] == 0 && out[63] == 0);
	CHECK(forms_sets(session, out, &size, 9, 65) == FORMS_ERROR_PROTOCOL);
	CHECK(size == 64 && out[1] == 0);
}

static void in_place(void)
{
	static uint8_t buffer[5001];
	forms_key_handle key = known_key(session, 1);

	for (size_t size = 0; size <= 5000; size += size < 70 ? 1 : 986) {
		memset(buffer, 0, sizeof(buffer));
		CHECK(!forms_in_place(session, buffer, size, key));
		for (size_t i = 0; i < size; i++)
			CHECK(buffer[i] == (uint8_t)(33 * (i % 32) + 4));
		CHECK(buffer[size] == 0);
	}
	CHECK(forms_in_place(session, buffer, 5001, key) ==
	      FORMS_ERROR_ARGUMENT);
}

static void failure(void)
{
	uint8_t tag[16] = {42};
	uint8_t reason[4] = {0};
	uint8_t detail[4] = {0};
	forms_ticket_handle ticket = {0};
	forms_key_handle key = known_key(session, 1);

	CHECK(forms_tag(session, tag, key, text, 13) == FORMS_ERROR_FAILED);
	CHECK(forms_last_status() == -13 && tag[0] == 42);
	CHECK(forms_explain(session, reason, detail) == FORMS_ERROR_FAILED);
	CHECK(forms_last_status() == 3 && reason[3] == 1 && detail[3] == 0);
	key.id = 0;
	for (int i = 0; i < 20; i++)
		CHECK(forms_issue(session, &ticket, &key, true) ==
		      FORMS_ERROR_FAILED);
	CHECK(!ticket.id && !key.id);
	CHECK(!strcmp(forms_error_name(FORMS_ERROR_QUOTA),
		      "FORMS_ERROR_QUOTA"));
	CHECK(strstr(forms_strerror(FORMS_ERROR_DEAD), "died") != NULL);
}

static void handles(void)
{
	forms_session *other = NULL;
	forms_key_handle key = known_key(session, 1);
	forms_key_handle stale = known_key(session, 2);
	forms_ticket_handle ticket = {0};
	forms_key_handle fresh = {0};

	CHECK(!forms_key_close(session, stale));
	CHECK(!forms_issue(session, &ticket, &fresh, false));
	CHECK((uint16_t)fresh.id == (uint16_t)stale.id);
	CHECK(forms_ratchet(session, stale) == FORMS_ERROR_HANDLE);
	CHECK(forms_key_close(session, stale) == FORMS_ERROR_HANDLE);
	CHECK(forms_ratchet(session, (forms_key_handle){ticket.id}) ==
	      FORMS_ERROR_HANDLE);
	CHECK(forms_key_close(session, (forms_key_handle){ticket.id}) ==
	      FORMS_ERROR_HANDLE);
	CHECK(forms_absorb(session, key, key) == FORMS_ERROR_HANDLE);
	CHECK(!forms_compare(session, key, key));
	CHECK(forms_compare(session, key, fresh) == FORMS_ERROR_FAILED);

	CHECK(!forms_open_session(&other));
	CHECK(forms_ratchet(other, key) == FORMS_ERROR_HANDLE);
	CHECK(forms_key_close(other, key) == FORMS_ERROR_HANDLE);
	forms_close_session(other);
	CHECK(!forms_key_close(session, key));
}

static void quotas(void)
{
	forms_session *other = NULL;
	forms_ticket_handle ticket = {0};
	forms_key_handle key = {0};

	for (int i = 0; i < FORMS_KEY_QUOTA; i++)
		CHECK(!forms_generate(session, &key));
	CHECK(forms_generate(session, &key) == FORMS_ERROR_QUOTA);
	/* The ticket that is opened before the key is refused must not stay. */
	for (int i = 0; i <= FORMS_TICKET_QUOTA; i++)
		CHECK(forms_issue(session, &ticket, &key, false) ==
		      FORMS_ERROR_QUOTA);
	CHECK(!forms_key_close(session, key));
	CHECK(!forms_issue(session, &ticket, &key, false));

	for (int round = 0; round < 6; round++) {
		CHECK(!forms_open_session(&other));
		for (int i = 0; i < FORMS_KEY_QUOTA; i++)
			CHECK(!forms_generate(other, &key));
		forms_close_session(other);
	}
}

static void consumption(void)
{
	forms_ticket_handle ticket = {0};
	forms_key_handle key = {0};
	uint8_t token[16];

	for (int refuse = 0; refuse < 2; refuse++) {
		CHECK(!forms_issue(session, &ticket, &key, false));
		CHECK(forms_redeem(session, token, ticket, refuse) ==
		      (refuse ? FORMS_ERROR_FAILED : FORMS_OK));
		CHECK(forms_redeem(session, token, ticket, false) ==
		      FORMS_ERROR_HANDLE);
	}
}

static void destructors(void)
{
	forms_session *other = NULL;
	forms_tally_handle tally = {0};
	uint32_t count = 0;
	size_t before = 0;
	size_t after = 0;

	CHECK(!forms_counters(session, &count, &before));
	/* More than the heap could hold, if any stayed. */
	for (int i = 0; i < 600; i++) {
		CHECK(!forms_tally_new(session, &tally));
		CHECK(!forms_tally_add(session, tally, &count) && count == 1);
		CHECK(!forms_tally_close(session, tally));
	}
	CHECK(!forms_open_session(&other) && !forms_tally_new(other, &tally));
	forms_close_session(other);
	CHECK(!forms_counters(session, &count, &after));
	CHECK(after == before + 601);
}

static void globals(void)
{
	uint32_t before = 0;
	uint32_t after = 0;
	size_t destroyed = 0;

	CHECK(!forms_counters(session, &before, &destroyed));
	CHECK(!forms_in_place(session, NULL, 0, known_key(session, 1)));
	forms_close_session(session);
	CHECK(!forms_open_session(&session));
	CHECK(!forms_counters(session, &after, &destroyed));
	CHECK(after == before + 1);
}

static void caches(void)
{
	forms_key_handle key = known_key(session, 1);
	forms_key_handle other = known_key(session, 2);
	uint8_t bytes[32];
	uint8_t added[32];

	fill(bytes, 1);
	fill(added, 2);
	CHECK(holds(key, bytes) && holds(other, added) && holds(key, bytes));
	CHECK(!forms_absorb(session, key, other));
	for (size_t i = 0; i < 32; i++)
		bytes[i] += added[31 - i];
	CHECK(holds(key, bytes));
	CHECK(forms_ratchet(session, key) == FORMS_ERROR_FAILED);
	stir(bytes, 32);
	CHECK(holds(key, bytes));
	CHECK(!forms_key_close(session, key));
	fill(bytes, 3);
	CHECK(holds(known_key(session, 3), bytes));
}

static void batches(void)
{
	forms_key_handle key = known_key(session, 1);
	forms_tag_call calls[11];
	uint8_t tags[11][16] = {0};
	uint8_t bytes[32];

	fill(bytes, 1);
	for (size_t i = 0; i < 11; i++)
		calls[i] = (forms_tag_call){
			.out = tags[i], .k = key, .text = text, .size = 30 * i};
	CHECK(!forms_tag_batch(session, calls, 11));
	CHECK(!forms_tag_batch(session, NULL, 0));

	memset(tags, 0, sizeof(tags));
	calls[1].size = 13;
	calls[2].size = 301;
	calls[4].k.id++;
	CHECK(forms_tag_batch(session, calls, 11) == FORMS_ERROR_FAILED);
	CHECK(forms_last_status() == -13 && calls[1].status == -13);
	CHECK(calls[2].error == FORMS_ERROR_ARGUMENT);
	CHECK(calls[4].error == FORMS_ERROR_HANDLE);
	for (size_t i = 0; i < 11; i++) {
		bool spoilt = i == 1 || i == 2 || i == 4;

		CHECK(spoilt == (calls[i].error != FORMS_OK));
		CHECK(spoilt ? !tags[i][0] : is_tag(tags[i], bytes, 30 * i));
	}
}

static void *tag_often(void *first)
{
	forms_key_handle key = known_key(session, *(uint8_t *)first);
	uint8_t bytes[32];

	fill(bytes, *(uint8_t *)first);
	for (int i = 0; i < 100; i++)
		CHECK(holds(key, bytes));
	return NULL;
}

static void threads(void)
{
	uint8_t firsts[4] = {1, 2, 3, 4};
	pthread_t workers[4];

	for (size_t i = 0; i < 4; i++)
		CHECK(!pthread_create(&workers[i], NULL, tag_often,
				      &firsts[i]));
	for (size_t i = 0; i < 4; i++)
		CHECK(!pthread_join(workers[i], NULL));
}

static void randomness(void)
{
	forms_key_handle first = {0};
	forms_key_handle later = {0};

	CHECK(!forms_generate(session, &first));
	/* Several pools' worth. */
	for (int i = 0; i < 80; i++) {
		CHECK(!forms_generate(session, &later));
		CHECK(forms_compare(session, first, later) ==
		      FORMS_ERROR_FAILED);
		CHECK(!forms_key_close(session, first));
		first = later;
	}
}

static void nothing_stays_in_the_library(void)
{
	const TEEC_SharedMemory *block =
		&((struct split_session *)session)->shared;
	uint8_t buffer[300] = {1};

	CHECK(!forms_in_place(session, buffer, 300, known_key(session, 1)));
	for (size_t i = 0; i < block->size; i++)
		CHECK(!((char *)block->buffer)[i]);
}

static void host_only(void)
{
	uint8_t one[16];
	uint8_t two[16];
	uint32_t sum = 0;

	CHECK(!forms_strerror_entry(NULL, "abc", 3, &sum) && sum == 294);
	CHECK(!forms_nonce(NULL, one) && !forms_nonce(NULL, two));
	CHECK(memcmp(one, two, 16) != 0);
	CHECK(forms_die(NULL, true) == FORMS_ERROR_ARGUMENT);
}

static void death(void)
{
	forms_session *bystander = NULL;
	forms_session *second = NULL;
	forms_key_handle lost = known_key(session, 1);
	forms_key_handle key = {0};

	CHECK(!forms_open_session(&bystander));
	CHECK(forms_die(session, true) == FORMS_ERROR_DEAD);
	CHECK(forms_generate(session, &key) == FORMS_ERROR_DEAD);
	CHECK(forms_generate(bystander, &key) == FORMS_ERROR_DEAD);
	CHECK(!forms_open_session(&second));
	CHECK(known_key(second, 1).id != lost.id);
	CHECK(forms_ratchet(second, lost) == FORMS_ERROR_HANDLE);
	forms_close_session(bystander);
	forms_close_session(second);
}

int main(int argc, char **argv)
{
	static const struct test_case cases[] = {
		CASE(scalars),
		CASE(records),
		CASE(lengths),
		CASE(set_lengths),
		CASE(in_place),
		CASE(failure),
		CASE(handles),
		CASE(quotas),
		CASE(consumption),
		CASE(destructors),
		CASE(globals),
		CASE(caches),
		CASE(batches),
		CASE(threads),
		CASE(randomness),
		CASE(host_only),
		CASE(nothing_stays_in_the_library),
		CASE(death),
		{0},
	};

	for (int i = 1; i < argc; i++) {
		forms_error error = forms_open_session(&session);

		if (error)
			puts(forms_error_name(error));
		run_case(cases, argv[i]);
		forms_close_session(session);
	}
	return 0;
}
