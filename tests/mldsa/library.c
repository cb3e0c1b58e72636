/* Answers requests with the unsplit source. */
#include "../../src/mldsa/mldsa.h"
#include "../../src/mldsa/poly.h"
#include "../support/requests.h"

static mldsa_key key;
static uint8_t out[MLDSA_EXPANDED_KEY_BYTES + MLDSA_SIGNATURE_BYTES];

void mldsa_random(uint8_t *bytes, size_t size)
{
	memcpy(bytes, field[3].bytes, size);
}

/* The message comes in pieces of a size, or at once if that is zero. */
static int hash_message(void)
{
	const size_t step = number(4);
	mldsa_mu_state state;
	uint8_t key_hash[MLDSA_KEY_HASH_BYTES];
	int status = 0;

	mldsa_hash_public_key(key_hash, field[1].bytes);
	if (!step)
		return mldsa_mu(out, key_hash, BYTES(2), BYTES(3));
	status = mldsa_mu_start(&state, key_hash, BYTES(2));
	for (size_t at = 0; !status && at < field[3].size; at += step) {
		const size_t left = field[3].size - at;

		status = mldsa_mu_add(&state, &field[3].bytes[at],
				      left < step ? left : step);
	}
	return status ? status : mldsa_mu_finish(out, &state);
}

static bool answer_scheme(void)
{
	if (asks("unstarted")) {
		reply(mldsa_mu_finish(out, &(mldsa_mu_state){0}), 0);
	} else if (asks("keygen")) {
		mldsa_import_key(&key, field[1].bytes);
		reply(0, 2);
		mldsa_public_key(out, &key);
		give(out, MLDSA_PUBLIC_KEY_BYTES);
		mldsa_to_expanded(out, &key);
		give(out, MLDSA_EXPANDED_KEY_BYTES);
	} else if (asks("sign")) {
		mldsa_import_key(&key, field[1].bytes);
		reply(mldsa_sign(out, &key, field[2].bytes), 1);
		give(out, MLDSA_SIGNATURE_BYTES);
	} else if (asks("verify")) {
		reply(mldsa_verify(field[1].bytes, field[2].bytes,
				   field[3].bytes),
		      0);
	} else if (asks("mu")) {
		reply(hash_message(), 1);
		give(out, MLDSA_MU_BYTES);
	} else {
		return false;
	}
	return true;
}

/* Rounds `count` polynomials of consecutive values, from `first`. */
static void round_all(int32_t first, uint32_t count)
{
	reply(0, 3 * count);
	for (uint32_t n = 0; n < count; n++) {
		poly low[2];
		poly high[2];

		for (size_t i = 0; i < MLDSA_N; i++)
			low[0].c[i] = low[1].c[i] =
				first < MLDSA_Q - 1 ? first++ : first;
		mldsa_power2round(&high[0], &low[0]);
		mldsa_decompose(&high[1], &low[1]);
		give(high, sizeof(high));
		give(low, sizeof(low));
		for (size_t i = 0; i < MLDSA_N; i++)
			mldsa_use_hint(&high[1], &low[1], (uint8_t)i);
		give(&high[1], sizeof(poly));
	}
}

/* The input is a block of its exact size, for ASan to guard. */
static void answer_poly(uint8_t *in, poly *f)
{
	static poly a[8];
	static poly b[8];
	int status = 0;

	memcpy(in, BYTES(1));
	memcpy(f, field[1].bytes, sizeof(*f));
	memcpy(a, field[1].bytes, sizeof(a));
	memcpy(b, field[2].bytes, sizeof(b));
	if (asks("ntt")) {
		mldsa_ntt(f);
	} else if (asks("inverse_ntt")) {
		mldsa_inverse_ntt(f);
	} else if (asks("dot")) {
		mldsa_dot(f, a, b, field[1].size / sizeof(poly));
	} else if (asks("decode")) {
		mldsa_decode(f, in, number(2), (int32_t)number(3));
	} else if (asks("exceeds")) {
		status = mldsa_exceeds(f, (int32_t)number(2));
	} else if (asks("make_hint")) {
		status = mldsa_make_hint(f, b) != number(3);
	} else if (asks("uniform")) {
		const size_t count = number(2);

		reply(0, 1);
		give(&f->c[count],
		     4 * (mldsa_take_uniform(f, count, in) - count));
		return;
	} else {
		status = -1;
	}
	reply(status, 1);
	give(f, sizeof(*f));
}

int main(void)
{
	while (next_request()) {
		if (answer_scheme())
			continue;
		if (asks("round")) {
			round_all((int32_t)number(1), number(2));
			continue;
		}

		uint8_t *in = malloc(field[1].size);
		poly *f = malloc(sizeof(*f));

		if (!in || !f)
			abort();
		answer_poly(in, f);
		free(f);
		free(in);
	}
	return 0;
}
